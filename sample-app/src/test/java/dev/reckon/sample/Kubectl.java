package dev.reckon.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reckon.testkit.ControlPlane;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The real kubectl, pointed at a test's control plane and kept out of the user's home. */
record Kubectl(ControlPlane plane, Path cache) {
    /** Returns its output and its warnings, and fails unless it succeeds. */
    String run(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(plane.kubectl().toString(), "--kubeconfig=" + plane.kubeconfig(), "--cache-dir=" + cache));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
