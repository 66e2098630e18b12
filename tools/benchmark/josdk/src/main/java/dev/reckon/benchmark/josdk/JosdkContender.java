package dev.reckon.benchmark.josdk;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import java.io.File;

/** Java Operator SDK with its defaults, but for the number of workers. */
final class JosdkContender {
    private JosdkContender() {}

    /** Takes the kubeconfig and the number of workers. */
    public static void main(String[] args) throws InterruptedException {
        KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(new File(args[0])))
                .build();
        Operator operator = new Operator(settings ->
                settings.withKubernetesClient(client).withConcurrentReconciliationThreads(Integer.parseInt(args[1])));
        operator.register(new PageReconciler());
        operator.start();
        System.out.println("CONTENDER STARTED");
        Thread.currentThread().join();
    }
}
