package dev.reckon.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments and variables of a Pod's first container, as a local process gets them. */
record PodCommand(List<String> arguments, Map<String, String> variables) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]+)\\)");

    /**
     * Throws {@link KubeException} or {@link IllegalStateException} if something that the Pod names is missing.
     *
     * @param volumes holds a folder for each claim and each other volume, which stands in for the path of its mount
     */
    static PodCommand of(Kube kube, Json pod, Path volumes) throws IOException {
        Json container = pod.at("spec.containers[0]");
        Map<String, String> mounts = new TreeMap<>(Comparator.reverseOrder());
        for (Json mount : container.list("volumeMounts")) {
            String claim = pod.text("spec.volumes[name=" + mount.text("name") + "].persistentVolumeClaim.claimName");
            String volume = claim.isEmpty()
                    ? pod.uid() + "-" + mount.text("name")
                    : kube.get("persistentvolumeclaims", claim).uid();
            mounts.put(
                    mount.text("mountPath"),
                    Files.createDirectories(volumes.resolve(volume)).toString());
        }
        Map<String, String> variables = new LinkedHashMap<>();
        for (Json source : container.list("envFrom")) {
            for (String sort : List.of("configMap", "secret")) {
                data(kube, sort, source.at(sort + "Ref"))
                        .forEach((key, value) -> variables.put(source.text("prefix") + key, value));
            }
        }
        for (Json variable : container.list("env")) {
            String value = variable.has("valueFrom")
                    ? valueFrom(kube, pod, variable.at("valueFrom"))
                    : mounted(expanded(variable.text("value"), variables), mounts);
            if (value != null) {
                variables.put(variable.text("name"), value);
            }
        }
        return new PodCommand(
                Stream.concat(container.list("command").stream().skip(1), container.list("args").stream())
                        .map(argument -> mounted(expanded(argument.text(""), variables), mounts))
                        .toList(),
                variables);
    }

    private static @Nullable String valueFrom(Kube kube, Json pod, Json source) {
        if (source.has("fieldRef")) {
            String path = source.text("fieldRef.fieldPath");
            return path.endsWith("IP") ? Ports.HOST : pod.text(path);
        }
        String sort = source.has("secretKeyRef") ? "secret" : "configMap";
        Json reference = source.at(sort + "KeyRef");
        String value = data(kube, sort, reference).get(reference.text("key"));
        if (value == null && reference.exists() && !reference.text("optional").equals("true")) {
            throw new IllegalStateException(reference.text("name") + " has no key " + reference.text("key") + ".");
        }
        return value;
    }

    private static Map<String, String> data(Kube kube, String sort, Json reference) {
        String resource = sort.toLowerCase(Locale.ROOT) + "s";
        if (!reference.exists()
                || (reference.text("optional").equals("true")
                        && kube.find(resource, reference.text("name")).isEmpty())) {
            return Map.of();
        }
        Map<String, String> data =
                new HashMap<>(kube.get(resource, reference.text("name")).map("data"));
        if (sort.equals("secret")) {
            data.replaceAll((key, value) -> new String(Base64.getDecoder().decode(value), UTF_8));
        }
        return data;
    }

    private static String expanded(String text, Map<String, String> variables) {
        return REFERENCE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        found.group(1) == null ? "$" : variables.getOrDefault(found.group(1), found.group())));
    }

    private static String mounted(String text, Map<String, String> mounts) {
        for (Map.Entry<String, String> mount : mounts.entrySet()) {
            Matcher path = Pattern.compile("(?<=^|[= ])" + Pattern.quote(mount.getKey()) + "(?=$|[/ ])")
                    .matcher(text);
            if (path.find()) {
                return path.replaceAll(Matcher.quoteReplacement(mount.getValue()));
            }
        }
        return text;
    }
}
