package dev.reckon.testkit;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * One thing that someone does to the resource or its cluster.
 *
 * @param patches the edits of the resource that go with it
 * @param child the kind and name of the child that it concerns; empty if none
 */
record Step(Sort sort, List<JsonObject> patches, String child) {
    /** Each has a name by which a test can leave it out. */
    enum Sort {
        EDIT,
        /** A second edit before the first has settled. */
        RUSH,
        /** Its edits are made while the operator is down. */
        RESTART,
        /** Its edits are made during the pause. */
        PAUSE,
        DELETE_CHILD,
        EDIT_CHILD,
        REPLACE,
        COPY,
        /** The same manifest in a second namespace. */
        COPY_ELSEWHERE,
        RESTORE,
        /** An edit whose Pods never become ready. */
        BAD_VERSION,
        /** It ends a run, in place of the resource's deletion. */
        DELETE_NAMESPACE,
        /** The resource's deletion, which ends every run. */
        DELETE;

        String id() {
            return this == COPY_ELSEWHERE
                    ? COPY.id()
                    : name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        boolean endsTheRun() {
            return this == DELETE || this == DELETE_NAMESPACE;
        }
    }

    static Step of(Sort sort, JsonObject... patches) {
        return new Step(sort, List.of(patches), "");
    }

    /** Returns the plainer steps that may show the same fault. */
    List<Step> plainer() {
        List<Step> steps = new ArrayList<>();
        if (sort != Sort.EDIT) {
            patches.forEach(patch -> steps.add(of(Sort.EDIT, patch)));
        }
        if (sort == Sort.RESTART && !patches.isEmpty()) {
            steps.add(of(sort));
        }
        return steps;
    }

    /** Returns it as commands and comments for a shell. */
    String script(String resource, String name) {
        String subject = resource + " " + name;
        String edits = patches.stream()
                .map(patch -> "kubectl patch " + subject + " --type=merge -p '"
                        + patch.toString().replace("'", "'\\''") + "'\n")
                .collect(Collectors.joining());
        String target = child.substring(0, child.indexOf(' ') + 1).toLowerCase(Locale.ROOT)
                + child.substring(child.indexOf(' ') + 1);
        return switch (sort) {
            case EDIT -> edits;
            case RUSH -> "# Do not wait between these.\n" + edits;
            case RESTART -> "# Stop the operator.\n" + edits + "# Start it again.\n";
            case PAUSE ->
                "kubectl annotate " + subject + " reckon.dev/paused=true\n" + edits + "kubectl annotate " + subject
                        + " reckon.dev/paused-\n";
            case DELETE_CHILD -> "kubectl delete " + target + "\n";
            case EDIT_CHILD -> "kubectl edit " + target + "    # Change its first value, or its first image.\n";
            case REPLACE -> "kubectl replace -f example.yaml    # With the edits so far in the file.\n";
            case COPY ->
                "# Save " + subject + " with its labels and annotations, create that as " + name
                        + "-copy, and once it is ready, delete the copy.\n";
            case RESTORE ->
                "# Stop the operator. Back all objects up, lose them, restore them with no UID, owner or status, and start it.\n";
            case COPY_ELSEWHERE ->
                "kubectl create namespace other\nkubectl create -n other -f example.yaml\nkubectl delete -n other "
                        + subject + "\n";
            case BAD_VERSION -> "# The Pods of this version crash.\n" + edits;
            case DELETE_NAMESPACE ->
                "# Stop the operator.\nkubectl delete namespace \"$NAMESPACE\" --wait=false\n# Start it again after ten seconds.\n";
            case DELETE -> "kubectl delete " + subject + "\n";
        };
    }
}
