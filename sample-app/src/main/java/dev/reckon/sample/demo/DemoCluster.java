package dev.reckon.sample.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.testkit.ControlPlane;
import dev.reckon.testkit.FaultProxy;
import java.io.IOException;
import org.slf4j.LoggerFactory;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** A control plane with the samples' CRDs and a few resources, and the proxy through which the operator reaches it. */
record DemoCluster(ControlPlane plane, FaultProxy proxy) implements AutoCloseable {
    static DemoCluster start() throws IOException {
        Resource[] crds =
                new PathMatchingResourcePatternResolver().getResources("classpath*:META-INF/reckon/crds*/*.yaml");
        if (crds.length == 0) {
            throw new IllegalStateException(
                    "The samples' CRDs are not on the class path. Maven generates them: start the demo with mvn -Pdemo.");
        }
        LoggerFactory.getLogger(DemoCluster.class).info("Starting a local etcd and kube-apiserver");
        ControlPlane plane = ControlPlane.start();
        for (Resource crd : crds) {
            plane.kube().installCrds(crd.getContentAsString(UTF_8));
        }
        plane.kube().as("demo").apply(new ClassPathResource("demo/resources.yaml").getContentAsString(UTF_8));
        return new DemoCluster(plane, FaultProxy.start(plane));
    }

    @Override
    public void close() {
        try (plane) {
            proxy.close();
        }
    }
}
