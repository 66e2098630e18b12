package dev.reckon.sample.router;

import static java.util.Objects.requireNonNullElse;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import dev.reckon.Setup;
import dev.reckon.samples.v1.Route;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.springframework.context.annotation.Profile;

@Profile("router")
@Operator(owns = V1ConfigMap.class, writesStatusOf = Route.class, plannable = true)
class RouterOperator implements Reconciler<Router> {
    private static final String NAME = "samples.reckon.dev/router";
    private static final String LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";
    private static final Pattern HOST = Pattern.compile("(?i)(?=.{1,253}$)" + LABEL + "(\\." + LABEL + ")*");

    @Override
    public boolean handles(Router router) {
        return router.spec().className().equals("reckon");
    }

    @Override
    public void setUp(Setup setup) {
        setup.index(
                Route.class,
                "router",
                route -> requireNonNullElse(route.spec().routers(), List.<String>of()).stream()
                        .map(name -> route.namespace() + "/" + name)
                        .toList());
    }

    @Override
    public void reconcile(Router router, Pass pass) {
        Map<String, String> hosts = new TreeMap<>();
        for (Route route : pass.byIndex(Route.class, "router", router.namespace() + "/" + router.name())) {
            String host = requireNonNullElse(route.spec().host(), "");
            String key = route.namespace() + "." + route.name();
            // A ConfigMap's key has a limit, and one Route must not cost the others their place.
            boolean accepted = HOST.matcher(host).matches() && key.length() <= 253;
            if (accepted) {
                hosts.put(key, host);
            }
            pass.statusEntry(
                    route,
                    "parents",
                    Map.of("controller", NAME, "router", router.name()),
                    Map.of("accepted", accepted));
        }
        pass.apply(router.name() + "-routes", new V1ConfigMap().data(hosts));
        pass.prune();
    }
}
