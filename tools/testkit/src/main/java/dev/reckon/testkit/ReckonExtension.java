package dev.reckon.testkit;

import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.junit.jupiter.SpringExtension;

/** Gives each test of a {@link ReckonTest} its namespace, its parameters and its failure report. */
final class ReckonExtension
        implements BeforeEachCallback,
                AfterEachCallback,
                ParameterResolver,
                TestExecutionExceptionHandler,
                LifecycleMethodExecutionExceptionHandler {
    private static final ExtensionContext.Namespace STORE = ExtensionContext.Namespace.create(ReckonExtension.class);
    private static final Set<Class<?>> PARAMETERS =
            Set.of(Kube.class, FaultProxy.class, WorkloadSimulator.class, ControlPlane.class, TestClock.class);
    private static final Duration CLEAN_UP_PAUSE = Duration.ofMillis(100);

    @Override
    public void beforeEach(ExtensionContext test) {
        ApplicationContext application = SpringExtension.getApplicationContext(test);
        FaultProxy proxy = application.getBean(TestContexts.PROXY_BEAN, FaultProxy.class);
        Wiring.awaitReadiness(application, proxy, Await.DEFAULT_TIMEOUT);
        Footprint footprint = new Footprint(ControlPlane.shared().kube());
        proxy.onCommit(footprint::operatorWrote);
        proxy.clearRequests();
        test.getStore(STORE).put(Fixture.class, new Fixture(footprint, proxy, footprint.simulator()));
    }

    @Override
    public void afterEach(ExtensionContext test) {
        Fixture fixture = test.getStore(STORE).remove(Fixture.class, Fixture.class);
        if (fixture == null) {
            return;
        }
        try (WorkloadSimulator ignored = fixture.simulator()) {
            try {
                fixture.proxy().clearFaults();
            } finally {
                fixture.footprint().remove(() -> letTheOperatorReact(fixture.proxy()));
            }
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext test) {
        return PARAMETERS.contains(parameter.getParameter().getType());
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext test) {
        Class<?> type = parameter.getParameter().getType();
        if (type == ControlPlane.class) {
            return ControlPlane.shared();
        } else if (type == TestClock.class) {
            return SpringExtension.getApplicationContext(test).getBean(TestContexts.CLOCK_BEAN);
        }
        Fixture fixture = test.getStore(STORE).get(Fixture.class, Fixture.class);
        if (fixture == null) {
            throw new ParameterResolutionException("A " + type.getSimpleName() + " belongs to one test. Take it as a"
                    + " parameter of a test, @BeforeEach or @AfterEach method.");
        }
        return type == Kube.class
                ? fixture.footprint().kube()
                : type == FaultProxy.class ? fixture.proxy() : fixture.simulator();
    }

    @Override
    public void handleTestExecutionException(ExtensionContext test, Throwable failure) throws Throwable {
        Fixture fixture = test.getStore(STORE).get(Fixture.class, Fixture.class);
        if (fixture != null && !(failure instanceof TestAbortedException)) {
            // Attached, not wrapped, so that an IDE still shows the assertion's expected and actual values.
            failure.addSuppressed(
                    new Report(fixture.footprint().report(fixture.proxy().writes())));
        }
        throw failure;
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext test, Throwable failure) throws Throwable {
        handleTestExecutionException(test, failure);
    }

    private static void letTheOperatorReact(FaultProxy proxy) {
        long start = System.nanoTime();
        Await.within(
                Duration.ofSeconds(2),
                () -> System.nanoTime() - start > CLEAN_UP_PAUSE.toNanos() && proxy.isSilentFor(CLEAN_UP_PAUSE));
    }

    private record Fixture(Footprint footprint, FaultProxy proxy, WorkloadSimulator simulator) {}

    private static final class Report extends RuntimeException {
        private static final long serialVersionUID = 1;

        Report(String text) {
            super("\n" + text, null, false, false);
        }
    }
}
