package dev.reckon.sample.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.Operator;
import dev.reckon.Pass;
import dev.reckon.Reconciler;
import io.kubernetes.client.openapi.models.V1ConfigMap;

@Operator(owns = V1ConfigMap.class)
class PageOperator implements Reconciler<Page> {
    @Override
    public void reconcile(Page page, Pass pass) {
        String html = page.spec().html();
        pass.apply(page.name() + "-html", new V1ConfigMap().putDataItem("index.html", html));
        int bytes = html.getBytes(UTF_8).length;
        page.label("samples.reckon.dev/size", bytes < 1024 ? "small" : "large");
        page.status(new Page.Status(bytes));
        pass.prune();
    }
}
