package dev.reckon.testkit;

/** A resource that the API server serves. */
record ResourceType(String apiVersion, String kind, String plural, boolean namespaced) {
    /** With an empty namespace, the path of all namespaces. */
    String path(String namespace) {
        return root(apiVersion) + (namespaced && !namespace.isEmpty() ? "/namespaces/" + namespace : "") + "/" + plural;
    }

    boolean isCalled(String name) {
        return name.equals(plural) || name.equals(kind) || name.equals(plural + "." + apiVersion.replaceAll("/.*", ""));
    }

    static String root(String apiVersion) {
        return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
    }
}
