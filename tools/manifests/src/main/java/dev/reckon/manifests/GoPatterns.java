package dev.reckon.manifests;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rewrites a Java regular expression for the API server, which is written in Go. */
final class GoPatterns {
    private static final Pattern TOKEN = Pattern.compile(
            "\\\\Q.*?(?:\\\\E|$)|\\\\u\\p{XDigit}{4}|\\\\[pPx]\\{[^}]*}|\\\\0[0-3]?[0-7]{1,2}|\\\\.|\\(\\?(?:<?[=!]|[<>]|[a-zA-Z-]*[:)])|\\[\\^?|&&|(?:[*+?]|\\{\\d+,?\\d*})\\+?|.",
            Pattern.DOTALL);
    private static final Set<String> POSIX = Set.of(
            "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit",
            "Space");
    // Go has no look-around, back reference, atomic group or possessive quantifier, and fewer escapes and flags.
    private static final Pattern JAVA_ONLY = Pattern.compile(
            "\\\\[1-9kGZRXhHVvceN]|\\(\\?(<?[=!]|>|[a-z-]*[dxuU].*)|([*+?]|\\{.*})\\+|\\{(\\d+,)?(?!1000\\D)\\d{4,}.*");

    private GoPatterns() {}

    /** Returns null if Go has nothing that means the same. */
    static @Nullable String of(String java) {
        StringBuilder go = new StringBuilder();
        boolean inClass = false;
        for (Matcher next = TOKEN.matcher(java); next.find(); ) {
            String token = next.group();
            boolean escape = token.startsWith("\\");
            if ((inClass && (token.startsWith("[") || token.equals("&&") || token.startsWith("\\Q")))
                    || ((escape || !inClass) && JAVA_ONLY.matcher(token).matches())) {
                return null;
            }
            String rewritten = escape ? escape(token, inClass) : !inClass && token.equals("(?<") ? "(?P<" : token;
            if (rewritten == null) {
                return null;
            }
            inClass = token.startsWith("[") || (inClass && !token.equals("]"));
            go.append(rewritten);
        }
        return go.toString();
    }

    private static @Nullable String escape(String token, boolean inClass) {
        if (token.matches("\\\\u.{4}")) {
            return Character.isSurrogate((char) Integer.parseInt(token.substring(2), 16))
                    ? null
                    : "\\x{" + token.substring(2) + "}";
        } else if (token.matches("\\\\0.+")) {
            return "\\x{" + Integer.toHexString(Integer.parseInt(token.substring(1), 8)) + "}";
        } else if (!token.matches("\\\\[pP]\\{.*")) {
            return token;
        }
        String name = token.substring(3, token.length() - 1);
        if (POSIX.contains(name)) {
            String posix = "[:" + (token.charAt(1) == 'P' ? "^" : "") + name.toLowerCase(Locale.ROOT) + ":]";
            return inClass ? posix : "[" + posix + "]";
        }
        String plain = name.replaceFirst("^(Is|script=|sc=|gc=|general_category=)", "");
        boolean script = Stream.of(Character.UnicodeScript.values())
                        .anyMatch(each -> each.name().equalsIgnoreCase(plain))
                && plain.matches("[A-Z][a-z]+(_[A-Z][a-z]+)*");
        return script || plain.matches("[CLMNPSZ][a-z]?") ? token.substring(0, 3) + plain + "}" : null;
    }
}
