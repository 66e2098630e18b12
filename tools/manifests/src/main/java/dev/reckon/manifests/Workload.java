package dev.reckon.manifests;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reckon.internal.codec.Documents;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.JsonNode;

/** The operator's Deployment and its disruption budget. */
record Workload(Account account, String repository, String version) {
    /** Returns the YAML of both, with its comments. */
    String yaml() {
        return resource("deployment.yaml")
                .replace("$NAMESPACE", quoted(account.namespace()))
                .replace("$NAME", quoted(account.name()))
                .replace("$IMAGE", quoted(repository + ":" + tag()));
    }

    /** Returns the version in the characters that an image's tag may have. */
    String tag() {
        return version.replaceAll("[^\\w.-]", "_");
    }

    JsonNode podTemplate() {
        return Trees.JSON.readTree(Documents.parseAll(yaml()).get(0).toString()).at("/spec/template");
    }

    static String quoted(String text) {
        return Trees.JSON.writeValueAsString(text);
    }

    static String resource(String name) {
        try {
            return new ClassPathResource(name, Workload.class).getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
