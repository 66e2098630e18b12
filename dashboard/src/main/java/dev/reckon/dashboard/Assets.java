package dev.reckon.dashboard;

import java.io.IOException;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.HttpStatus;
import org.springframework.util.DigestUtils;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

/** Serves a fixed list of files from the jar, so that no request can name another. */
final class Assets {
    private static final String CSS = "text/css;charset=UTF-8";
    private static final String SCRIPT = "text/javascript;charset=UTF-8";
    private static final Map<String, String> TYPES = Map.of(
            "base.css", CSS,
            "lists.css", CSS,
            "resource.css", CSS,
            "htmx.min.js", SCRIPT,
            "morph.js", SCRIPT,
            "live.js", SCRIPT,
            "theme.js", SCRIPT,
            "icon.svg", "image/svg+xml");

    ServerResponse serve(ServerRequest request) throws IOException {
        String name = request.pathVariable("name");
        String type = TYPES.get(name);
        if (type == null) {
            throw new Problem(HttpStatus.NOT_FOUND, "The dashboard has no such file. Reload the page.");
        }
        byte[] content = new ClassPathResource("assets/" + name, Assets.class).getContentAsByteArray();
        // Revalidated on each use, because one forwarded port may lead to operators of different releases.
        return Replies.bytes(
                ServerResponse.ok().header("Cache-Control", "no-cache").eTag(DigestUtils.md5DigestAsHex(content)),
                type,
                content);
    }
}
