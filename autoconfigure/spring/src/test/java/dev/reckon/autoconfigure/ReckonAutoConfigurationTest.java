package dev.reckon.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import dev.reckon.Cluster;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.client.Locator;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.runtime.Engine;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.informer.cache.Lister;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Secret;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.ResolvableType;

/** Start-up, and the mistakes that stop it. No test here gets as far as a request. */
@Execution(ExecutionMode.SAME_THREAD)
class ReckonAutoConfigurationTest {
    @Operator(owns = V1Secret.class)
    static class HTTPMirrorOperator implements Reconciler<V1ConfigMap> {
        @Override
        public void reconcile(V1ConfigMap map, Pass pass) {}
    }

    @Operator(name = "http-mirror")
    static class Namesake extends HTTPMirrorOperator {}

    @Operator(name = "Not a label")
    static class BadlyNamed extends HTTPMirrorOperator {}

    @Operator
    static class NoReconciler {}

    @Operator(selectors = @Operator.Selector(kind = V1ConfigMap.class, labels = "a in b"))
    static class BadSelector extends HTTPMirrorOperator {}

    static class Unmarked implements Reconciler<V1ConfigMap> {
        @Override
        public void reconcile(V1ConfigMap map, Pass pass) {}
    }

    @Kind(group = "example.com", version = "v1")
    static final class Thing extends CustomResource<Void, Void> {}

    @Operator
    static class First implements Reconciler<Thing> {
        @Override
        public void reconcile(Thing thing, Pass pass) {}
    }

    @Operator
    static class Second extends First {}

    @TempDir
    Path folder;

    private ApplicationContextRunner runner;

    @BeforeEach
    void configure() throws IOException {
        runner = new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(ReckonAutoConfiguration.class))
                .withPropertyValues("reckon.kubeconfig=" + kubeconfig("{server: 'https://cluster.invalid'}", "{}"))
                // Keeps the engine from starting, and so from looking for that server.
                .withInitializer(context -> context.addBeanFactoryPostProcessor(
                        beans -> Stream.of(beans.getBeanNamesForType(EngineLifecycle.class, true, false))
                                .forEach(((BeanDefinitionRegistry) beans)::removeBeanDefinition)));
    }

    @Test
    void heapIsTrimmedOnlyOnRequest() {
        runner.run(context ->
                assertThat(context.getBean(HeapTrimmer.class).isRunning()).isFalse());
        runner.withPropertyValues("reckon.trim-heap=true")
                .run(context -> assertThat(context.getBean(HeapTrimmer.class).isRunning())
                        .isTrue());
    }

    private Path kubeconfig(String cluster, String user) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "config", ""),
                "{current-context: c, contexts: [{name: c, context: {cluster: c, user: u, namespace: ops}}], clusters: [{name: c, cluster: "
                        + cluster + "}], users: [{name: u, user: " + user + "}]}");
    }

    private static void assertAnalysis(ApplicationContextRunner runner, String... texts) {
        runner.run(context -> {
            FailureAnalysis analysis = new InvalidSetupAnalyzer().analyze(context.getStartupFailure());
            assertThat(analysis).isNotNull();
            assertThat(analysis.getDescription() + " " + analysis.getAction())
                    .contains(texts)
                    .doesNotContain("hunter2");
        });
    }

    @Test
    void oneOperatorIsEnough() {
        runner.withBean(HTTPMirrorOperator.class).run(context -> {
            assertThat(context).hasSingleBean(Cluster.class).hasSingleBean(SharedInformerFactory.class);
            assertThat(context.getBean(ReconcilerRegistry.class).names()).containsExactly("http-mirror");
            assertThat(context.getBean(ApiClient.class).getBasePath()).isEqualTo("https://cluster.invalid");
            assertThat(context.getBeanNamesForType(ResolvableType.forClassWithGenerics(Lister.class, V1Secret.class)))
                    .hasSize(1);
        });
    }

    @Test
    void clientForAnotherClusterStopsTheStartUntilItSaysWhatItIsFor() {
        Supplier<ApiClient> spoke = () -> new ApiClient().setReadTimeout(0).setBasePath("https://spoke.invalid");

        assertAnalysis(
                runner.withBean("spokeClient", ApiClient.class, spoke),
                "https://spoke.invalid",
                "reckon.kubeconfig",
                "reckonApiClient",
                "defaultCandidate");
        runner.withBean("reckonApiClient", ApiClient.class, spoke)
                .run(context -> assertThat(context).hasNotFailed().hasSingleBean(ApiClient.class));
        runner.withBean(
                        "spokeClient",
                        ApiClient.class,
                        spoke,
                        bean -> ((AbstractBeanDefinition) bean).setDefaultCandidate(false))
                .run(context -> assertThat(context.getBean("reckonApiClient", ApiClient.class)
                                .getBasePath())
                        .isEqualTo("https://cluster.invalid"));
        runner.withBean(
                        "sameCluster",
                        ApiClient.class,
                        () -> new ApiClient().setReadTimeout(0).setBasePath("https://cluster.invalid:443/"))
                .run(context -> assertThat(context).hasNotFailed().hasSingleBean(ApiClient.class));
    }

    @ParameterizedTest
    @ValueSource(classes = {Cluster.class, ReconcilerRegistry.class, ApplicationAvailability.class})
    <T> void beansBackOffForTheUsersOwn(Class<T> type) {
        T own = type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.invoke(type, arguments)));

        runner.withBean(type, () -> own)
                .run(context -> assertThat(context).getBean(type).isSameAs(own));
    }

    @Test
    void canBeTurnedOffWholeOrByReconciler() {
        runner.withPropertyValues("reckon.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean(Cluster.class));
        runner.withBean(HTTPMirrorOperator.class)
                .withPropertyValues("reckon.reconcilers.http-mirror.enabled=false")
                .run(context -> assertThat(
                                context.getBean(ReconcilerRegistry.class).names())
                        .isEmpty());
    }

    @Test
    void overridesBeatTheSharedPropertiesAndTheLeaseIsInTheContextsNamespace() {
        runner.withBean(HTTPMirrorOperator.class)
                .withBean(First.class)
                .withPropertyValues(
                        "reckon.workers=3",
                        "reckon.reconcilers.first.workers=5",
                        "reckon.leader-election.enabled=true",
                        "spring.application.name=My Shop")
                .run(context -> {
                    Engine engine = context.getBean(Engine.class);
                    assertThat(engine.controllers().values())
                            .map(each -> each.spec().name() + each.workers())
                            .containsExactlyInAnyOrder("http-mirror3", "first5");
                    assertThat(engine.elector().lease()).hasToString("ops/reckon-my-shop");
                });
    }

    @Test
    void wrongDeclarationsAreExplained() {
        assertAnalysis(
                runner.withBean(HTTPMirrorOperator.class).withBean(Namesake.class),
                "\"http-mirror\"",
                "Namesake",
                "@Operator(name");
        assertAnalysis(runner.withBean(BadlyNamed.class), "Not a label", "lower-case");
        assertAnalysis(runner.withBean(NoReconciler.class), "implement Reconciler<T>");
        assertAnalysis(runner.withBean(Unmarked.class), "Add @Operator");
        assertAnalysis(runner.withBean(BadSelector.class), "\"a in b\" is not a label selector");
        assertAnalysis(runner.withBean(First.class).withBean(Second.class), "both keep the condition Ready");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "workers=0",
                "resync=0s",
                "backoff-initial=10m",
                "namespaces=a,Not_One",
                "label-selector=a==b==c",
                "reconcilers.typo.workers=1",
                "reconcilers.first.pass-timeout=-1s",
                "leader-election.renew-deadline=15s",
                "leader-election.retry-period=10s",
                "leader-election.lease-name=No"
            })
    void wrongPropertyIsNamed(String property) {
        String name = property.substring(0, property.indexOf('=')).replace("typo.workers", "typo");

        assertAnalysis(
                runner.withBean(First.class)
                        .withPropertyValues(
                                "spring.application.name=shop",
                                "reckon.leader-election.enabled=true",
                                "reckon." + property),
                "reckon." + name);
    }

    @Test
    void missingOrBrokenKubeconfigIsExplainedWithoutItsSecrets() throws IOException {
        String server = "{server: 'https://cluster.invalid'}";
        Map<Path, String> cases = Map.of(
                folder.resolve("missing"), "no such kubeconfig",
                Files.writeString(folder.resolve("empty"), ""), "no current context",
                Files.writeString(folder.resolve("broken"), "users:\n  - token: hunter2: [\n"), "near line 2",
                kubeconfig("{}", "{}"), "no valid server address",
                kubeconfig("{server: 'https://cluster.invalid', certificate-authority: gone.pem}", "{}"), "gone.pem",
                kubeconfig(server, "{client-certificate-data: 'hunter2!', client-key-data: x}"), "not Base64",
                kubeconfig(server, "{client-certificate-data: aGk=, client-key-data: aGk=}"), "PEM",
                kubeconfig(server, "{token: \"hunter2\\nx\"}"), "characters that no token has",
                kubeconfig(server, "{exec: {command: ./absent, installHint: Install it.}}"), "Install it.",
                kubeconfig(server, "{auth-provider: {name: gcp}}"), "does not support");
        cases.forEach((file, text) -> assertAnalysis(runner.withPropertyValues("reckon.kubeconfig=" + file), text));
        assertAnalysis(runner.withPropertyValues("reckon.context=typo"), "no context named \"typo\"", "[c]");
    }

    @Test
    void withNothingConfiguredThereIsNoFallbackToLocalhost() {
        assertThatThrownBy(new Locator("", "", Map.of(), folder, folder)::client)
                .hasMessageContaining("No cluster is configured");
    }

    @Test
    void everyPropertyHasMetadataAndIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../../docs/configuration.md"))
                + Files.readString(Path.of("../../docs/webhooks.md"))
                + Files.readString(Path.of("../../docs/plan.md"));
        List<JsonElement> properties = Trees.array(
                        Trees.parse(Files.readString(
                                Path.of("target/classes/META-INF/spring-configuration-metadata.json"))),
                        "properties")
                .asList();

        assertThat(properties).hasSizeGreaterThan(20).allSatisfy(property -> {
            assertThat(Trees.text(property, "description")).isNotEmpty();
            assertThat(manual).contains("`" + Trees.text(property, "name"));
        });
    }
}
