package dev.reckon.autoconfigure;

import dev.reckon.Cluster;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.client.Locator;
import dev.reckon.internal.observe.Standing;
import dev.reckon.internal.plan.DryRunGuard;
import dev.reckon.internal.plan.PlanEngine;
import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.spec.Settings;
import dev.reckon.internal.support.Clocks;
import dev.reckon.internal.webhook.WebhookSettings;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.cloud.CloudPlatform;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** Runs every {@link dev.reckon.Operator} bean. Only its name is API, for excluding it or ordering after it. */
@AutoConfiguration(
        beforeName = {
            "io.kubernetes.client.spring.extended.controller.config.KubernetesInformerAutoConfiguration",
            "org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration"
        })
@ConditionalOnProperty(name = "reckon.enabled", matchIfMissing = true)
@EnableConfigurationProperties(ReckonProperties.class)
public final class ReckonAutoConfiguration {
    ReckonAutoConfiguration() {}

    // The integration's own client would silently fall back to localhost, and its factory would hold yet another.
    @Bean
    @ConditionalOnMissingBean
    ApiClient reckonApiClient(ReckonProperties properties) {
        return locator(properties).client();
    }

    @Bean
    @ConditionalOnMissingBean
    SharedInformerFactory reckonSharedInformerFactory(ListableBeanFactory beans, ReckonProperties properties) {
        return new SharedInformerFactory(ClientBeans.choose(beans, locator(properties)));
    }

    @Bean
    @ConditionalOnMissingBean
    Clocks reckonClocks(ListableBeanFactory beans) {
        return beans.containsBean("reckonClock")
                ? Clocks.following(beans.getBean("reckonClock", Clock.class))
                : Clocks.system();
    }

    @Bean
    Assembly reckonAssembly(
            ReckonProperties properties, ListableBeanFactory beans, Environment environment, Clocks clocks) {
        // The package stands in for a missing name, as it stays the same from one release to the next.
        String basePackage = AutoConfigurationPackages.has(beans)
                ? AutoConfigurationPackages.get(beans).stream().findFirst().orElse("")
                : "";
        String application = environment.getProperty("spring.application.name", basePackage);
        Supplier<String> namespace = () -> locator(properties).namespace();
        WebhookSettings webhooks = WebhookBeans.settings(properties.webhooks(), beans, application, namespace);
        Settings settings = new SettingsResolver(
                        properties, OperatorBeans.in(beans).keySet())
                .resolve(
                        application,
                        CloudPlatform.KUBERNETES.isActive(environment),
                        namespace,
                        webhooks == null ? List.of() : webhooks.reads());
        boolean virtual = environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false)
                && Runtime.version().feature() >= 21;
        ThreadFactory threads = virtual ? new VirtualThreadTaskExecutor().getVirtualThreadFactory() : Thread::new;
        ApiClient client = ClientBeans.choose(beans, locator(properties));
        if (PlanSwitch.isOn(environment)) {
            PlanEngine plan = new PlanEngine(client, settings, clocks, threads);
            return new Assembly(plan.engine(), plan, webhooks);
        }
        Standing.Keeper standings =
                beans.getBeanProvider(Standing.Keeper.class).getIfAvailable(() -> Standing.Keeper.PLAIN);
        return new Assembly(Engine.connect(client, settings, clocks, threads, standings), null, webhooks);
    }

    @Bean
    Engine reckonEngine(Assembly assembly) {
        return assembly.engine();
    }

    @Bean
    EngineLifecycle reckonLifecycle(Assembly assembly, ListableBeanFactory beans, ConfigurableEnvironment environment) {
        return new EngineLifecycle(assembly, beans, environment);
    }

    @Bean
    HeapTrimmer reckonHeapTrimmer(ReckonProperties properties) {
        return new HeapTrimmer(properties.trimHeap(), Runtime.getRuntime()::totalMemory, System::gc);
    }

    /** In a plan, every client is guarded before any bean can use it. */
    @Bean
    static BeanPostProcessor reckonDryRuns(Environment environment) {
        boolean plans = PlanSwitch.isOn(environment);
        return new BeanPostProcessor() {
            @Override
            public Object postProcessBeforeInitialization(Object bean, String name) {
                if (plans && bean instanceof ApiClient client) {
                    DryRunGuard.on(client);
                }
                return bean;
            }

            // The product of a FactoryBean comes only here.
            @Override
            public Object postProcessAfterInitialization(Object bean, String name) {
                return postProcessBeforeInitialization(bean, name);
            }
        };
    }

    @Bean
    @ConditionalOnMissingBean
    Cluster reckonCluster(Engine engine) {
        return engine.clusterBean();
    }

    @Bean
    @ConditionalOnMissingBean
    ReconcilerRegistry reckonRegistry(Engine engine) {
        return engine.registry();
    }

    @Bean
    @ConditionalOnMissingBean(ApplicationAvailability.class)
    EngineAvailability applicationAvailability(ObjectProvider<Engine> engine) {
        return new EngineAvailability(engine);
    }

    @Bean
    static InformerBeans reckonInformerBeans(Environment environment) {
        return new InformerBeans(environment);
    }

    @Bean
    static HealthBeans reckonHealthBeans(ConfigurableEnvironment environment) {
        return new HealthBeans(environment);
    }

    static Locator locator(ReckonProperties properties) {
        return Locator.ofThisMachine(properties.kubeconfig(), properties.context());
    }
}
