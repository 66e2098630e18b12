package dev.reckon.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonPrimitive;
import dev.reckon.Ref;
import dev.reckon.internal.codec.Difference;
import dev.reckon.internal.codec.Documents;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.plan.PlannedChange.Action;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanTextTest {
    private static PlanReport report(List<Note> notes, PlannedChange... changes) {
        return new PlanReport(
                List.of(new ResourcePlan("page", "Page", new Ref("a", "b"), List.of(changes), notes)),
                List.of(),
                List.of());
    }

    private static PlannedChange update(String value) {
        return new PlannedChange(
                Action.UPDATE,
                "ConfigMap",
                new Ref("a", "b"),
                "",
                List.of(new PlannedChange.Field("data.x", null, value)),
                false);
    }

    @Test
    void valueCanNeitherEndTheMarkdownBlockNorSteerTheTerminal() {
        PlanReport report = report(List.of(), update("````\n\033[2J"));

        assertThat(report.write(PlanReport.Format.MARKDOWN, false))
                .contains("```````diff\n")
                .endsWith("\n```````\n");
        assertThat(report.write(PlanReport.Format.TEXT, false)).doesNotContain("\033");
        assertThat(report.write(PlanReport.Format.TEXT, true)).contains("\033[33m~ update ConfigMap a/b\033[0m");
    }

    @Test
    void gateAnswersOnlyForItsConcerns() {
        PlanReport report = report(List.of(new Note(Note.Type.UNKNOWN, "held", Set.of(Concern.RESTARTS))), update("1"));

        assertThat(Stream.of(Concern.values())
                        .map(concern -> report.answer(Set.of(concern)).exitCode()))
                .containsExactly(2, 0, 1);
    }

    @Test
    void listElementsAreMatchedByNameAndALongValueIsShownWhereItDiffers() {
        assertThat(Difference.between(
                        Documents.parse("{env: [{name: b, value: x}], args: [a]}"),
                        Documents.parse("{env: [{name: a}, {name: b, value: z}], args: [b]}"),
                        Difference.Depth.NAMES))
                .map(Difference::field)
                .containsExactly("env[a].name", "env[b].value", "args");

        String same = "x".repeat(500);
        PlannedChange.Field field = new ValueText(text -> text, Set.of())
                .of(
                        KindId.JOB,
                        new Difference(List.of("a"), new JsonPrimitive(same + "old"), new JsonPrimitive(same + "new")));
        assertThat(field.after()).startsWith("…").endsWith("new\"").hasSizeLessThan(60);
    }
}
