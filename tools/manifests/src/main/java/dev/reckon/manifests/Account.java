package dev.reckon.manifests;

import java.util.regex.Pattern;

/** The service account that an operator runs as. */
record Account(String name, String namespace) {
    private static final Pattern DNS_LABEL = Pattern.compile("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");

    Account {
        requireLabel("name", name);
        requireLabel("namespace", namespace);
    }

    static void requireLabel(String parameter, String value) {
        if (!DNS_LABEL.matcher(value).matches()) {
            throw new ManifestException("\"" + value + "\" is no Kubernetes name. Set the plugin's <" + parameter
                    + "> to at most 63 lower-case letters, digits and dashes.");
        }
    }
}
