package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The real Helm, pointed at a test's control plane and kept out of the user's home. */
record Helm(ControlPlane plane, Path home) {
    /** Returns its output, and fails unless it succeeds. */
    String run(String... arguments) throws IOException, InterruptedException {
        try (Program helm = attempt(arguments)) {
            assertThat(helm.succeeded()).as(helm.output()).isTrue();
            return helm.output();
        }
    }

    Program attempt(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Installed.program("helm", "kubernetes-helm")));
        command.addAll(List.of(arguments));
        Map<String, String> environment =
                new HashMap<>(Map.of("KUBECONFIG", plane.kubeconfig().toString(), "KUBECACHEDIR", home.toString()));
        Stream.of("CACHE", "CONFIG", "DATA")
                .forEach(sort -> environment.put("HELM_" + sort + "_HOME", home.toString()));
        Program helm = Program.start(command, environment);
        helm.process().waitFor();
        return helm;
    }
}
