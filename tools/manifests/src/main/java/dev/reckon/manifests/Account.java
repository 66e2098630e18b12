package dev.reckon.manifests;

import dev.reckon.internal.model.Names;

/** The service account that an operator runs as. */
record Account(String name, String namespace) {

    Account {
        requireLabel("name", name);
        requireLabel("namespace", namespace);
    }

    static void requireLabel(String parameter, String value) {
        if (!Names.DNS_LABEL.matcher(value).matches()) {
            throw new ManifestException("\"" + value + "\" is no Kubernetes name. Set the plugin's <" + parameter
                    + "> to at most 63 lower-case letters, digits and dashes.");
        }
    }
}
