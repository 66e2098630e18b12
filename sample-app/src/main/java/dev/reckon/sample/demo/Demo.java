package dev.reckon.sample.demo;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

@Configuration(proxyBeanMethods = false)
@Profile("demo")
class Demo {
    @Bean
    static DemoCluster demoCluster() throws IOException {
        return DemoCluster.start();
    }

    @Bean
    static BucketStandIn bucketStandIn() throws IOException {
        return new BucketStandIn();
    }

    // A post-processor runs before the engine reads its settings, and the first source beats any setting of the user's.
    @Bean
    static BeanFactoryPostProcessor demoKubeconfig(ConfigurableEnvironment environment) {
        return beans -> {
            String kubeconfig =
                    beans.getBean(DemoCluster.class).proxy().kubeconfig().toString();
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource(
                            "demo",
                            Map.of(
                                    "reckon.kubeconfig",
                                    kubeconfig,
                                    "samples.etcd.local-ports",
                                    String.valueOf(ThreadLocalRandom.current().nextInt(10_000, 14_000)),
                                    "samples.buckets.url",
                                    beans.getBean(BucketStandIn.class).url())));
        };
    }

    // Ctrl-C reaches every process of the terminal, but kill and an IDE's stop button reach only Maven.
    @Bean
    @ConditionalOnProperty("demo.end-with-parent")
    @SuppressWarnings("FutureReturnValueIgnored")
    ApplicationRunner endWithParent() {
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        return arguments -> parent.ifPresent(maven -> maven.onExit().thenRun(() -> System.exit(0)));
    }

    @Bean
    Trouble trouble(DemoCluster cluster) {
        return new Trouble(cluster.plane(), cluster.proxy());
    }

    @Bean
    ApplicationListener<ApplicationReadyEvent> demoInstructions(
            DemoCluster cluster, ConfigurableEnvironment environment) {
        return ready -> System.out.printf(
                """

                  Dashboard:  http://127.0.0.1:%s/reckon
                  Resources:  "%s" --kubeconfig "%s" get pages,workerpools,databases,buckets,webapps,schedules,etcdclusters,routers -A

                  Ctrl-C stops the demo and deletes its cluster.

                """,
                environment.getProperty("local.server.port"),
                cluster.plane().kubectl(),
                cluster.plane().kubeconfig());
    }
}
