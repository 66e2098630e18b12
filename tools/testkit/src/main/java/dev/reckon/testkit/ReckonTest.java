package dev.reckon.testkit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.core.annotation.AliasFor;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextCustomizerFactories;

/**
 * A {@link SpringBootTest} whose operators run against the {@linkplain ControlPlane#shared() shared control plane},
 * behind a {@link FaultProxy}. That holds whatever {@code KUBECONFIG} or the application's properties say, and for an
 * {@code ApiClient} bean of your own too.
 *
 * <p>Test, {@code @BeforeEach} and {@code @AfterEach} methods can take these parameters:
 *
 * <ul>
 *   <li>{@link Kube}, in a new namespace. What it and the operators create is removed after the test.
 *   <li>{@link FaultProxy}, with no requests recorded and no faults.
 *   <li>{@link WorkloadSimulator}, for that namespace, not yet automatic.
 *   <li>{@link TestClock}, which the operators' timers follow.
 *   <li>{@link ControlPlane}.
 * </ul>
 *
 * <p>The operators have only the rights that the build generates for them, unless the property
 * {@code reckon.testkit.rbac} is false.
 *
 * <p>The application's webhooks are registered with the API server. A failure carries a report of what the operators
 * wrote and what is not ready. The application stops after its test class, and such classes never run in parallel,
 * because two operators would compete for the same objects.
 *
 * <p>The kit's output hides the values of Secrets, but {@code text}, {@code map} and {@code toJson} of a {@link Json}
 * return them.
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@SpringBootTest
@DirtiesContext
@ResourceLock("dev.reckon.testkit.ReckonTest")
@ContextCustomizerFactories(TestContexts.class)
@ExtendWith(ReckonExtension.class)
public @interface ReckonTest {
    /**
     * Spring resource patterns of the CRDs to install, such as {@code file:deploy/crds/*.yaml}. By default, those that
     * Reckon's build step generates, and those that it makes classes from.
     */
    String[] crds() default {};

    /** As {@link SpringBootTest#classes()}. */
    @AliasFor(annotation = SpringBootTest.class)
    Class<?>[] classes() default {};

    /** As {@link SpringBootTest#properties()}. */
    @AliasFor(annotation = SpringBootTest.class)
    String[] properties() default {};

    /** As {@link SpringBootTest#webEnvironment()}. */
    @AliasFor(annotation = SpringBootTest.class)
    SpringBootTest.WebEnvironment webEnvironment() default SpringBootTest.WebEnvironment.MOCK;
}
