package dev.reckon.it;

import java.util.Locale;

/** The CRDs of the test kinds. */
final class Crds {
    private Crds() {}

    static String of(String kind, boolean statusSubresource) {
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %2$ss.test.reckon.dev}
                spec:
                  group: test.reckon.dev
                  scope: Namespaced
                  names: {kind: %1$s, plural: %2$ss}
                  versions:
                    - name: v1
                      served: true
                      storage: true
                      subresources: {%3$s}
                      schema:
                        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
                """.formatted(kind, kind.toLowerCase(Locale.ROOT), statusSubresource ? "status: {}" : "");
    }
}
