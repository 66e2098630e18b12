package dev.reckon.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.reckon.Reconciler;
import dev.reckon.internal.client.Locator;
import dev.reckon.internal.codec.ManifestFile;
import dev.reckon.internal.plan.PlanEngine;
import dev.reckon.internal.plan.PlanReport;
import dev.reckon.internal.plan.PlanRequest;
import dev.reckon.internal.runtime.Extension;
import dev.reckon.internal.spec.InvalidSetupException;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.spec.PropertyChecks;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.springframework.boot.ansi.AnsiOutput;
import org.springframework.boot.ansi.AnsiStyle;
import org.springframework.core.env.ConfigurableEnvironment;

/** Runs a plan from its properties, prints it, and ends the process. */
final class PlanCommand {
    private PlanCommand() {}

    static void run(
            PlanEngine engine,
            Function<OperatorSpec, Reconciler<?>> reconcilers,
            List<Extension> extensions,
            ReckonProperties properties,
            ConfigurableEnvironment environment) {
        ReckonProperties.Plan plan = properties.plan();
        Set<String> names = engine.engine().registry().names();
        PropertyChecks.check(
                plan.reconciler().isEmpty() || names.contains(plan.reconciler()),
                "plan.reconciler",
                "names no reconciler",
                "Use one of " + names + ".");
        PropertyChecks.check(
                !plan.failOn().isEmpty(), "plan.fail-on", "is empty", "Set it to changes, deletions or restarts.");
        String namespace = plan.namespace().isEmpty()
                ? Locator.ofThisMachine(properties.kubeconfig(), properties.context())
                        .namespace()
                : plan.namespace();
        PlanRequest request = new PlanRequest(
                plan.reconciler(),
                plan.namespace(),
                plan.name(),
                plan.manifests().stream().flatMap(file -> read(file).stream()).toList(),
                namespace);
        // Emptied first, so that a plan which fails does not leave an earlier one to be read.
        save(plan.output(), "");

        PlanReport report = engine.plan(reconcilers, extensions, request, System.err::println);

        save(plan.output(), report.write(PlanReport.Format.JSON, false));
        PrintStream console = PlanConsole.outputOf(environment);
        PrintStream out = requireNonNullElse(console, System.out);
        boolean colour = !AnsiOutput.encode(AnsiStyle.BOLD).isEmpty() && !environment.containsProperty("NO_COLOR");
        out.writeBytes(report.write(plan.format(), colour).getBytes(UTF_8));
        out.flush();
        if (console != null) {
            // Now, so that the application's listeners, schedules and runners never start.
            System.exit(report.answer(plan.failOn()).exitCode());
        }
    }

    private static List<PlanRequest.Manifest> read(String file) {
        try {
            return ManifestFile.read(Path.of(file)).objects().stream()
                    .map(object -> new PlanRequest.Manifest(file, object))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new InvalidSetupException(
                    "reckon.plan.manifests names a file that cannot be planned.", String.valueOf(e.getMessage()));
        }
    }

    private static void save(String file, String json) {
        try {
            if (!file.isEmpty()) {
                Files.writeString(Path.of(file), json);
            }
        } catch (IOException e) {
            throw new InvalidSetupException(
                    "reckon.plan.output names " + file + ", which cannot be written: " + e,
                    "Give a file in a folder that exists.");
        }
    }
}
