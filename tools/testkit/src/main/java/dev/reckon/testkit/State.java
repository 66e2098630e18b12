package dev.reckon.testkit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The objects of a run, with all that differs from run to run by nature taken out, so that runs can be compared. */
final class State {
    static final String NUDGE = "testkit.reckon.dev/nudge";
    /** The path under which the objects of one name are counted. */
    static final String EXISTENCE = "kind";

    /** The object under which the view of the outside is kept. */
    static final String OUTSIDE = "Outside the cluster";

    private static final Pattern UID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)");
    private static final Pattern NOTE = Pattern.compile(
            ".+\\.(job|once|roll|claim|credential|held|children|remembered|record|entries|spec)\\.reckon\\.dev/.+|reckon\\.dev/(was-after|restart-on)");
    private static final Set<String> BOOKKEEPING =
            Set.of("managedFields", "resourceVersion", "generation", "reckon.dev/digest", NUDGE);

    /** Objects with generated names share a name here, so a field has a sorted value for each of them. */
    final SortedMap<Field, List<String>> values = new TreeMap<>();
    /** How often the operator has created an object of each name. */
    final SortedMap<String, Integer> creations = new TreeMap<>();
    /** The most values that the operator's writes have seen a field of one object take. */
    final SortedMap<Field, Integer> versions = new TreeMap<>();

    private final Map<String, String> aliases = new HashMap<>();
    // Any other UUID is a generated value.
    private final Set<String> uids = new HashSet<>();

    State(String namespace, List<Json> objects, List<Request> operatorWrites, Set<String> earlierUids) {
        uids.addAll(earlierUids);
        objects.forEach(object -> uids.add(object.uid()));
        List<Json> written = new ArrayList<>();
        List<Json> created = new ArrayList<>();
        for (Request write : operatorWrites) {
            Json reply = write.reply();
            if (!reply.uid().isEmpty() && !write.subresource().equals("scale")) {
                written.add(reply);
                if (write.isCreation()) {
                    created.add(reply);
                }
            }
        }
        aliases.put(namespace, "<namespace>");
        objects.forEach(this::learnName);
        written.forEach(this::learnName);

        objects.forEach(object -> flatten(object)
                .forEach((field, value) ->
                        values.computeIfAbsent(field, key -> new ArrayList<>()).add(value)));
        values.values().forEach(list -> list.sort(null));
        created.forEach(object -> creations.merge(identity(object), 1, Integer::sum));
        Map<String, Set<String>> history = new HashMap<>();
        written.forEach(object -> flatten(object).forEach((field, value) -> {
            Set<String> seen = history.computeIfAbsent(object.uid() + field.path(), key -> new HashSet<>());
            seen.add(value);
            versions.merge(field, seen.size(), Math::max);
        }));
    }

    /** Adds a view of what is outside the cluster. The items of a list share a path, so their order does not count. */
    void addOutside(Json view, String path, Set<String> secrets) {
        if (view.tree().isJsonPrimitive()) {
            String text = view.text("");
            List<String> known = values.computeIfAbsent(
                    new Field(OUTSIDE, path.isEmpty() ? "the view" : path), key -> new ArrayList<>());
            known.add(secrets.stream().anyMatch(text::contains) ? Redaction.HIDDEN : plain(text));
            known.sort(null);
        }
        view.keys()
                .forEach(
                        key -> addOutside(view.key(key), (path.isEmpty() ? "" : path + ".") + plainName(key), secrets));
        view.list("").forEach(item -> addOutside(item, path, secrets));
    }

    /** Returns what this has outside the cluster, and another state lacks. */
    List<String> outsideBeyond(State other) {
        List<String> more = new ArrayList<>();
        values.forEach((field, found) -> {
            if (field.object().equals(OUTSIDE)) {
                List<String> rest = new ArrayList<>(found);
                other.values.getOrDefault(field, List.of()).forEach(rest::remove);
                rest.forEach(value -> more.add(field + " has \"" + value + "\""));
            }
        });
        return more;
    }

    private void learnName(Json object) {
        String prefix = object.text("metadata.generateName");
        if (!prefix.isEmpty() && !object.name().equals(prefix)) {
            aliases.put(object.name(), prefix + "*");
        } else if (object.text("kind").equals("Namespace") && object.name().matches("test-\\p{XDigit}{8}")) {
            aliases.put(object.name(), "<namespace>");
        }
    }

    /** Returns an object's kind and name, as they are in every run. */
    String identity(Json object) {
        String namespace = plain(object.text("metadata.namespace"));
        return object.text("kind") + " " + (namespace.matches("|<namespace>") ? "" : namespace + "/")
                + plainName(object.name());
    }

    private Map<Field, String> flatten(Json object) {
        Map<String, String> paths = new HashMap<>();
        flatten(object, "", paths, object.number("metadata.generation"));
        String identity = identity(object);
        Map<Field, String> fields = new HashMap<>();
        paths.forEach((path, value) -> fields.put(new Field(identity, path), value));
        return fields;
    }

    private void flatten(Json value, String path, Map<String, String> into, long generation) {
        if (value.tree().isJsonPrimitive()) {
            boolean lags = path.endsWith(".observedGeneration")
                    && value.tree().getAsJsonPrimitive().isNumber();
            into.put(path, lags ? (value.number("") == generation ? "current" : "behind") : plain(value.text("")));
        }
        for (String key : value.keys()) {
            if (path.equals("status") && key.equals("reckonRecords")) {
                continue;
            }
            if (!(BOOKKEEPING.contains(key) || NOTE.matcher(key).matches())
                    || !path.matches("(.*\\.)?(metadata|annotations|\\w+Ref)")) {
                String step = key.matches("[\\w-]+") ? (path.isEmpty() ? "" : ".") + key : "['" + plain(key) + "']";
                flatten(value.key(key), path + plainName(step), into, generation);
            }
        }
        List<Json> items = value.list("");
        for (int i = 0; i < items.size(); i++) {
            // The order of these depends on who came first.
            String step = path.endsWith(".conditions") && items.get(i).has("type")
                    ? "type=" + items.get(i).text("type")
                    : path.equals("metadata.finalizers") ? items.get(i).text("") : Integer.toString(i);
            flatten(items.get(i), path + "[" + step + "]", into, generation);
        }
    }

    private String plain(String text) {
        String plain = text;
        // Longest first, as a generated name may hold the namespace.
        for (String name : aliases.keySet().stream()
                .filter(text::contains)
                .sorted((a, b) -> b.length() - a.length())
                .toList()) {
            plain = plain.replace(name, aliases.getOrDefault(name, name));
        }
        plain = UID.matcher(plain).replaceAll(found -> uids.contains(found.group()) ? "<uid>" : found.group());
        return TIME.matcher(plain).replaceAll("<time>");
    }

    /** Names and keys must match from run to run, so they keep no UUID at all. */
    private String plainName(String name) {
        return UID.matcher(plain(name)).replaceAll("<uid>");
    }

    record Field(String object, String path) implements Comparable<Field> {
        @Override
        public int compareTo(Field other) {
            return toString().compareTo(other.toString());
        }

        @Override
        public String toString() {
            return object + ": " + path;
        }
    }
}
