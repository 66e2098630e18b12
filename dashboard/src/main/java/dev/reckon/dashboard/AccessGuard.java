package dev.reckon.dashboard;

import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Decides who gets an answer. It matches addresses as text, so a request can never cause a name look-up. */
final class AccessGuard {
    private static final String LOOPBACK_V4 = "127(\\.\\d{1,3}){3}";
    private static final String LOOPBACK_V6 = "(::1|0:0:0:0:0:0:0:1)";
    private static final Pattern ADDRESS = Pattern.compile(LOOPBACK_V4 + "|\\[?" + LOOPBACK_V6 + "(%\\w+)?]?");
    private static final Pattern HOST =
            Pattern.compile("(?i)(localhost|" + LOOPBACK_V4 + "|\\[" + LOOPBACK_V6 + "])(:\\d+)?");
    private static final List<String> PROXY_HEADERS =
            List.of("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP");

    private AccessGuard() {}

    /** Refuses a request unless it comes straight from this machine, and names this machine. */
    static void requireLoopback(HttpServletRequest request) {
        HttpServletRequest raw = unwrap(request);
        // On Kubernetes, Tomcat takes the remote address from X-Forwarded-For and then removes that header.
        // It leaves the local address alone, and only this machine can connect to its loopback address.
        boolean local = matches(ADDRESS, raw.getLocalAddr()) && matches(ADDRESS, raw.getRemoteAddr());
        boolean proxied = PROXY_HEADERS.stream().anyMatch(name -> raw.getHeader(name) != null);
        // Checking Host defeats DNS rebinding.
        if (!local || proxied || !matches(HOST, raw.getHeader("Host"))) {
            throw new Problem(
                    HttpStatus.FORBIDDEN,
                    "The dashboard answers only direct requests to localhost. Use kubectl port-forward, or protect"
                            + " /reckon and set reckon.dashboard.allow-remote=true.");
        }
        // Otherwise a generous CORS rule of the application would let any site read through the user's browser.
        if (raw.getHeader("Origin") != null) {
            requireSameOrigin(raw);
        }
    }

    /** Refuses a request that a browser sent for another site. Other programs send neither header, and pass. */
    static void requireSameOrigin(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        String origin = request.getHeader("Origin");
        String host = request.getHeader("Host");
        boolean same = site != null
                ? site.equals("same-origin") || site.equals("none")
                : origin == null || origin.equals("http://" + host) || origin.equals("https://" + host);
        if (!same) {
            throw new Problem(
                    HttpStatus.FORBIDDEN,
                    "This request came from another site. Send it from the dashboard, or from outside a browser.");
        }
    }

    // Spring's ForwardedHeaderFilter wraps the request, believes the forwarded headers, and hides them.
    private static HttpServletRequest unwrap(HttpServletRequest request) {
        ServletRequest inner = request;
        while (inner instanceof ServletRequestWrapper wrapper) {
            inner = wrapper.getRequest();
        }
        return (HttpServletRequest) inner;
    }

    private static boolean matches(Pattern pattern, @Nullable String text) {
        return text != null && pattern.matcher(text).matches();
    }
}
