package dev.reckon.testkit;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.AnnotatedGenericBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.util.ClassUtils;

/** Gives the context of a {@link ReckonTest} its CRDs and its proxy. */
final class TestContexts implements ContextCustomizerFactory {
    static final String PROXY_BEAN = "reckonTestProxy";
    static final String CLOCK_BEAN = "reckonClock";

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        ReckonTest test = TestContextAnnotationUtils.findMergedAnnotation(testClass, ReckonTest.class);
        return test == null ? null : new Customizer(List.of(test.crds()));
    }

    private record Customizer(List<String> crds) implements ContextCustomizer {
        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration config) {
            ControlPlane plane = ControlPlane.shared();
            Wiring.installCrds(plane.kube(), crds);
            FaultProxy proxy = FaultProxy.start(plane);
            var beans = (DefaultSingletonBeanRegistry) context.getBeanFactory();
            beans.registerSingleton(PROXY_BEAN, proxy);
            beans.registerDisposableBean(PROXY_BEAN, proxy::close);
            boolean autoConfigured = Stream.of(config.getClasses())
                    .anyMatch(type -> AnnotatedElementUtils.hasAnnotation(type, EnableAutoConfiguration.class));
            if (!autoConfigured && ClassUtils.isPresent(Incarnation.ENGINE, context.getClassLoader())) {
                // The test names only its operators.
                ((BeanDefinitionRegistry) context.getBeanFactory())
                        .registerBeanDefinition(
                                "reckonTestEngine", new AnnotatedGenericBeanDefinition(Incarnation.WithEngine.class));
            }
            // As a fallback, so that it does not compete with a Clock of the application's.
            RootBeanDefinition clock = new RootBeanDefinition(TestClock.class, TestClock::new);
            clock.setFallback(true);
            ((BeanDefinitionRegistry) context.getBeanFactory()).registerBeanDefinition(CLOCK_BEAN, clock);
            // The application's own namespaces would leave out the test's, so only the test itself may set them.
            boolean scopedByTest =
                    List.of(config.getPropertySourceProperties()).toString().contains(Wiring.NAMESPACES);
            Wiring.connect(context, proxy, scopedByTest ? null : "");
            Wiring.restrict(context, proxy);
            TestWebhooks webhooks = new TestWebhooks(plane.kube());
            context.getEnvironment()
                    .getPropertySources()
                    .addFirst(new MapPropertySource("reckonTestWebhooks", webhooks.properties()));
            beans.registerDisposableBean("reckonTestWebhooks", webhooks::unregister);
        }
    }
}
