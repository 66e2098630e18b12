package dev.reckon.internal.model;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that cannot stand in a request. They often come from a spec. The server judges all others. */
public final class Names {
    public static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

    private Names() {}

    /** Returns why a name would address another object, if it would. */
    public static @Nullable String flawOf(String name) {
        return name.indexOf('/') >= 0 || name.indexOf('%') >= 0 || name.equals(".") || name.equals("..")
                ? "\"" + name + "\" cannot name an object. Use a name without / and %"
                : null;
    }

    /** Returns why no namespace has a name, if none can. An empty one stands for none. */
    public static @Nullable String flawOfNamespace(String name) {
        return name.isEmpty() || DNS_LABEL.matcher(name).matches()
                ? null
                : "\"" + name + "\" cannot name a namespace. Use lower-case letters, digits and dashes";
    }
}
