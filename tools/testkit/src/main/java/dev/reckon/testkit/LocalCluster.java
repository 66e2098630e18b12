package dev.reckon.testkit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** Runs an application on a control plane of its own, for trying an operator with no cluster. */
public final class LocalCluster {
    // Spring's devtools call run again for each reload, with new classes of the application and the same of the kit.
    private static @Nullable LocalCluster running;

    private final ControlPlane plane = ControlPlane.start();
    private final FaultProxy proxy = FaultProxy.start(plane);
    private final TestWebhooks webhooks = new TestWebhooks(plane.kube());

    private LocalCluster() {

        new WorkloadSimulator(plane.kube().in("")).automatic();
        // Nobody reads the recorded requests, which would otherwise fill the heap.
        proxy.onCommit(write -> proxy.clearRequests());
    }

    /**
     * Starts a control plane with the application's CRDs and simulated workloads, and then the application. It prints
     * the dashboard's URL and the kubeconfig. All of it goes when the JVM ends. A further call, as after a reload by
     * Spring's devtools, keeps the control plane with all that is in it, and applies the CRDs as they are then.
     *
     * @param application the class with {@code @SpringBootApplication}
     */
    public static ConfigurableApplicationContext run(Class<?> application, String... arguments) {
        return withPresentCrds().start(application, arguments);
    }

    private static synchronized LocalCluster withPresentCrds() {
        if (running == null) {
            running = new LocalCluster();
        } else {
            running.webhooks.unregister();
        }
        Wiring.installCrds(running.plane.kube(), List.of());
        // No more than these, since the volume controllers would find no volume for a claim.
        running.plane.startCollectors();
        return running;
    }

    private ConfigurableApplicationContext start(Class<?> application, String... arguments) {
        Map<String, Object> properties = new HashMap<>(webhooks.properties());
        properties.put("server.address", Ports.HOST);

        SpringApplication spring = new SpringApplication(application);
        spring.setDefaultProperties(Map.of("reckon.dashboard.allow-actions", true));
        spring.addInitializers(starting -> {
            starting.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("reckonLocalCluster", properties));
            Wiring.connect(starting, proxy, null);
        });
        ConfigurableApplicationContext context = spring.run(arguments);
        Optional.ofNullable(context.getEnvironment().getProperty("local.server.port"))
                .ifPresent(port -> System.out.printf(
                        "%nDashboard:  http://%s:%s%s/reckon%n",
                        Ports.HOST, port, context.getEnvironment().getProperty("server.servlet.context-path", "")));
        System.out.printf(
                "Kubeconfig: %s%nkubectl:    %s%nCtrl-C stops the operator and deletes its cluster.%n%n",
                plane.kubeconfig(), plane.kubectl());
        return context;
    }
}
