package dev.reckon.internal.crds;

import com.google.gson.JsonObject;
import dev.reckon.internal.codec.Digest;
import dev.reckon.internal.codec.Trees;

/**
 * A CRD as the build has put it into the application.
 *
 * @param operator the name that the manifests plugin has for the application
 * @param release the project's version, in semantic form
 */
record Shipped(String operator, String release, JsonObject crd) {
    String name() {
        return Trees.text(crd, "metadata", "name");
    }

    String digest() {
        return Long.toHexString(Digest.of(Trees.object(crd, "spec")));
    }

    /** Returns whether the application has converters for it, which it need not be serving. */
    boolean hasConverters() {
        return Trees.at(crd, "spec", "conversion") != null;
    }
}
