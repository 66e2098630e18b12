package dev.reckon.internal.client;

import dev.reckon.internal.support.Texts;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code Warning} headers of the API server, as on unknown fields. Each text is logged once. */
final class Warnings {
    private static final Logger LOG = LoggerFactory.getLogger(Warnings.class);
    private static final Pattern HEADER = Pattern.compile("299 \\S+ \"(.*)\"");
    private static final int MOST = 2000;

    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    void heard(Call call, List<String> headers) {
        if (headers.isEmpty()) {

            return;
        }
        List<String> texts = headers.stream()
                .map(header -> {
                    Matcher parts = HEADER.matcher(header);
                    return Texts.shorten(
                            call.redact(parts.matches() ? parts.group(1).replaceAll("\\\\(.)", "$1") : header));
                })
                .toList();
        call.warnings = texts;
        if (!call.query.containsKey("dryRun")) {
            texts.stream()
                    .filter(this::isNew)
                    .forEach(text -> LOG.warn("The API server warns of the request to {}: {}", call.action(), text));
        }
    }

    private boolean isNew(String text) {
        if (logged.size() >= MOST) {
            logged.clear();
        }
        return logged.add(text);
    }
}
