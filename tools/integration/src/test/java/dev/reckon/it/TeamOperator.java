package dev.reckon.it;

import dev.reckon.Child;
import dev.reckon.CustomResource;
import dev.reckon.Kind;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.schema.Grant;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1Namespace;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import java.util.List;

/** The manual's example of Namespaces as children. */
@Operator(owns = {V1Namespace.class, V1RoleBinding.class})
@Grant(group = "rbac.authorization.k8s.io", resource = "clusterroles", verbs = "bind", names = "edit")
class TeamOperator implements Reconciler<TeamOperator.Team> {
    @Kind(group = "test.reckon.dev", version = "v1", clusterScoped = true)
    static final class Team extends CustomResource<Team.Spec, Void> {
        record Spec(List<String> stages) {}
    }

    @Override
    public void reconcile(Team team, Pass pass) {
        for (String stage : team.spec().stages()) {
            Child<V1Namespace> namespace = pass.apply(team.name() + "-" + stage, new V1Namespace());
            pass.after(namespace).apply("editors", editors(team, namespace.name()));
        }
        pass.prune();
    }

    private static V1RoleBinding editors(Team team, String namespace) {
        return new V1RoleBinding()
                .metadata(new V1ObjectMeta().namespace(namespace))
                .roleRef(new V1RoleRef().kind("ClusterRole").name("edit"))
                .addSubjectsItem(new RbacV1Subject().kind("Group").name(team.name()));
    }
}
