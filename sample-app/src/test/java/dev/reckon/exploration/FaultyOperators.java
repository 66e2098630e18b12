package dev.reckon.exploration;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.sample.page.Page;
import dev.reckon.sample.pool.WorkerPool;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.Random;
import java.util.UUID;

/** Reconcilers that pass an ordinary test and are wrong. They are outside the sample's package, which is scanned. */
final class FaultyOperators {
    static final String PASSWORD_PREFIX = "open-sesame-";

    private FaultyOperators() {}

    /** It should use {@code pass.once}. */
    @Operator(name = "new-password", owns = V1Secret.class)
    static class NewPasswordOnEveryPass implements Reconciler<Page> {
        @Override
        public void reconcile(Page page, Pass pass) {
            String password = PASSWORD_PREFIX + UUID.randomUUID();
            pass.apply(page.name() + "-auth", new V1Secret().putStringDataItem("password", password));
        }
    }

    /** It should use {@code pass.create}: the cache that it counts in knows nothing of the raw client's writes. */
    @Operator(name = "raw-client", reads = V1ConfigMap.class, writes = V1ConfigMap.class)
    static class CreatesWithARawClient implements Reconciler<WorkerPool> {
        private final CoreV1Api api;

        CreatesWithARawClient(ApiClient client) {
            api = new CoreV1Api(client);
        }

        @Override
        public void reconcile(WorkerPool pool, Pass pass) throws ApiException {
            if (pass.listIn(V1ConfigMap.class, pool.namespace()).isEmpty()) {
                V1ConfigMap child = new V1ConfigMap().metadata(new V1ObjectMeta().generateName(pool.name() + "-"));
                api.createNamespacedConfigMap(pool.namespace(), child).execute();
            }
        }
    }

    /** It should use a tracked read. */
    @Operator(name = "polling", reads = V1Namespace.class)
    static class PollsTheServer implements Reconciler<Page> {
        private final CoreV1Api api;

        PollsTheServer(ApiClient client) {
            api = new CoreV1Api(client);
        }

        @Override
        public void reconcile(Page page, Pass pass) throws ApiException {
            api.readNamespace(page.namespace()).execute();
            pass.requeueAfter(Duration.ofMillis(100));
        }
    }

    /** It should use {@code pass.once}. */
    @Operator(name = "new-uuid", owns = V1ConfigMap.class)
    static class NewUuidOnEveryPass implements Reconciler<Page> {
        @Override
        public void reconcile(Page page, Pass pass) {
            pass.apply(
                    page.name(),
                    new V1ConfigMap().putDataItem("id", UUID.randomUUID().toString()));
        }
    }

    /** It should not keep what it needs in the status, which a backup drops. */
    @Operator(name = "trusts-status", owns = V1ConfigMap.class)
    static class TrustsItsStatus implements Reconciler<Page> {
        @Override
        public void reconcile(Page page, Pass pass) {
            Page.Status status =
                    page.status() == null ? new Page.Status(new Random().nextInt(1, Integer.MAX_VALUE)) : page.status();
            pass.apply(page.name(), new V1ConfigMap().putDataItem("id", String.valueOf(status.bytes())));
            page.status(status);
        }
    }
}
