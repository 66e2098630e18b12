package dev.reckon.exploration;

import dev.reckon.Children;
import dev.reckon.CleanUp;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.schema.Grant;
import dev.reckon.testkit.Kube;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ResourceQuota;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.openapi.models.V1Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;

/** First drafts of operators for tenants and for a service outside the cluster, each beside a careful version. */
final class Drafts {
    @Kind(group = "gallery.reckon.dev", version = "v1", clusterScoped = true)
    static final class Mall extends CustomResource<Mall.Spec, Void> {
        record Spec(String namespace) {}
    }

    @Kind(group = "gallery.reckon.dev", version = "v1")
    static final class Till extends CustomResource<Void, Void> {}

    /** Stands for a database server with roles and their passwords. Each run of an exploration has its own. */
    static final class Server {
        private static final Map<String, Map<String, String>> ALL = new ConcurrentHashMap<>();

        final Map<String, String> roles;

        Server(@Value("${reckon.testkit.namespace}") String run) {
            roles = ALL.computeIfAbsent(run, first -> new ConcurrentHashMap<>());
        }

        static Map<String, Object> view(Kube kube) {
            return Map.of("roles", List.copyOf(new Server(kube.namespace()).roles.keySet()));
        }

        static List<String> rolesOfAllRuns() {
            return ALL.values().stream()
                    .flatMap(roles -> roles.keySet().stream())
                    .toList();
        }

        static void reset() {
            ALL.clear();
        }
    }

    private Drafts() {}

    private static V1RoleBinding admins(String namespace) {
        return new V1RoleBinding()
                .metadata(new V1ObjectMeta().namespace(namespace))
                .roleRef(new V1RoleRef().kind("ClusterRole").name("cluster-admin"))
                .addSubjectsItem(new RbacV1Subject().kind("Group").name("tenants"));
    }

    /** It works for an administrator, and in no cluster. */
    @Operator(owns = V1RoleBinding.class)
    static class BindsWithoutTheRight implements Reconciler<Gallery.Shop> {
        @Override
        public void reconcile(Gallery.Shop shop, Pass pass) {
            pass.apply(shop.name(), admins(shop.namespace()));
        }
    }

    @Operator(owns = Till.class)
    static class LeavesAnUnknownKind implements Reconciler<Gallery.Shop> {
        @Override
        public void reconcile(Gallery.Shop shop, Pass pass) {
            if (Boolean.TRUE.equals(shop.spec().exposed())) {
                pass.apply(shop.name(), new Till());
            }
            pass.prune();
        }
    }

    /** Its spec names a Namespace, which stays with its quota once the spec names another. */
    @Operator(owns = {V1Namespace.class, V1RoleBinding.class, V1ResourceQuota.class})
    @Grant(group = "rbac.authorization.k8s.io", resource = "clusterroles", verbs = "bind", names = "cluster-admin")
    static class CarefulTenants implements Reconciler<Mall> {
        @Override
        public void reconcile(Mall mall, Pass pass) {
            String name = mall.spec().namespace();
            Children inside = pass.after(pass.apply(name, new V1Namespace()));
            inside.apply("admins", admins(name));
            inside.apply("limits", new V1ResourceQuota().metadata(new V1ObjectMeta().namespace(name)));
            pass.prune();
        }
    }

    /** It has a role for its image, and no eye for an earlier one or for another resource with the same. */
    @Operator
    static class DropsItsRoleByName implements Reconciler<Gallery.Shop>, CleanUp<Gallery.Shop> {
        private final Server server;

        DropsItsRoleByName(Server server) {
            this.server = server;
        }

        @Override
        public void reconcile(Gallery.Shop shop, Pass pass) {
            server.roles.put(shop.spec().image(), "");
        }

        @Override
        public void cleanUp(Gallery.Shop shop, Pass pass) {
            server.roles.remove(shop.spec().image());
        }
    }

    /** It should use {@code pass.hold}. */
    @Operator(reads = V1Secret.class)
    static class NeedsASecretToCleanUp implements Reconciler<Gallery.Shop>, CleanUp<Gallery.Shop> {
        @Override
        public void reconcile(Gallery.Shop shop, Pass pass) {
            pass.require(V1Secret.class, "server");
        }

        @Override
        public void cleanUp(Gallery.Shop shop, Pass pass) {
            pass.require(V1Secret.class, "server");
        }
    }

    /** Its spec names its role, and a new value of {@code exposed} asks for a new password. */
    @Operator(owns = V1Secret.class)
    static class CarefulLogins implements Reconciler<Gallery.Shop>, CleanUp<Gallery.Shop> {
        private final Server server;

        CarefulLogins(Server server) {
            this.server = server;
        }

        @Override
        public void reconcile(Gallery.Shop shop, Pass pass) {
            String role = shop.spec().image();
            pass.hold(V1Secret.class, "server");
            pass.claim("role", role);
            pass.credential(shop.name() + "-login")
                    .version(shop.spec().exposed())
                    .install(password -> server.roles.put(role, password));
            pass.prune();
        }

        @Override
        public void cleanUp(Gallery.Shop shop, Pass pass) {
            pass.hold(V1Secret.class, "server");
            pass.claimed("role").forEach(server.roles::remove);
        }
    }

    /** It has no bug, and takes its time without a request. */
    @Operator
    static class Slow implements Reconciler<Gallery.Shop> {
        private int passes;

        @Override
        public void reconcile(Gallery.Shop shop, Pass pass) {
            if (passes++ == 0) {
                pass.waitFor("a service to come up");
                pass.requeueAfter(Duration.ofMinutes(1));
            }
        }
    }
}
