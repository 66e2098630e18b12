package dev.reckon.sample.login;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.CleanUp;
import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.TerminalException;
import io.kubernetes.client.openapi.models.V1Secret;
import org.springframework.context.annotation.Profile;

@Profile("logins")
@Operator(owns = V1Secret.class, keepsSpec = true, plannable = true)
class LoginOperator implements Reconciler<Login>, CleanUp<Login> {
    private final Servers servers;

    LoginOperator(Servers servers) {
        this.servers = servers;
    }

    @Override
    public void reconcile(Login login, Pass pass) {
        Login.Spec spec = login.spec();
        String role = spec.role();
        Postgres db = servers.of(pass.hold(V1Secret.class, spec.server()));
        if (pass.claim("role", db.prefix() + role) && db.has(role) && !spec.adopt()) {
            throw new TerminalException("The role " + role + " exists. Set spec.adopt to take it over.");
        } else if (!db.has(role)) {
            pass.outside("The role " + role + " is created.", () -> db.create(role));
        }
        pass.credential(requireNonNullElse(spec.secretName(), login.name() + "-login"))
                .entry("user", role)
                .version(spec.rotation() + " " + db.identityOf(role))
                .maxAge(spec.rotateEvery())
                .install(password -> db.setPassword(role, password));
        String before =
                pass.<Login.Spec>lastReadySpec().map(Login.Spec::memberOf).orElse(null);
        db.membershipChanges(role, before, spec.memberOf()).forEach(sql -> pass.outside(sql, () -> db.run(sql)));
        pass.prune();
    }

    @Override
    public void cleanUp(Login login, Pass pass) {
        for (String id : pass.claimed("role")) {
            if (!servers.of(pass.hold(V1Secret.class, login.spec().server())).drop(id)) {
                pass.warning("RoleLeft", "The role " + id + " is on an earlier server. Drop it by hand.");
            }
        }
    }
}
