package dev.reckon.benchmark.josdk;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import java.io.File;
import java.util.List;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Java Operator SDK with its defaults, but for the number of workers. */
@SpringBootApplication(proxyBeanMethods = false)
class JosdkContender implements ApplicationRunner {

    /** Takes the kubeconfig and the number of workers. */
    public static void main(String[] args) {
        SpringApplication.run(JosdkContender.class, args);
        System.out.println("CONTENDER STARTED");
    }

    /** The readiness probe passes once this has returned, with the caches filled. */
    @Override
    public void run(ApplicationArguments arguments) {
        List<String> args = arguments.getNonOptionArgs();
        KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(new File(args.get(0))))
                .build();
        Operator operator = new Operator(settings -> settings.withKubernetesClient(client)
                .withConcurrentReconciliationThreads(Integer.parseInt(args.get(1))));
        operator.register(new PageReconciler());
        operator.start();
    }
}
