package dev.reckon.internal.cluster;

import dev.reckon.Ref;
import dev.reckon.TerminalException;
import dev.reckon.internal.cache.Caches;
import dev.reckon.internal.client.ApiTransport;
import dev.reckon.internal.client.Discovery;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.support.Clocks;

/** The stages that reads and writes go through. */
public record KubeCluster(ApiTransport transport, Discovery discovery, Caches caches, Clocks clocks) {
    /** Drops the namespace of a cluster-scoped kind, and insists on one for any other. */
    public Ref locate(KindId kind, Ref ref, String defaultNamespace) {
        if (!discovery.isNamespaced(kind)) {
            return ref.namespace().isEmpty() ? ref : new Ref("", ref.name());
        } else if (!ref.namespace().isEmpty()) {
            if (!ref.namespace().equals(defaultNamespace)
                    && !OperatorSpec.DNS_LABEL.matcher(ref.namespace()).matches()) {
                throw new TerminalException("\"" + ref.namespace()
                        + "\" cannot name a namespace. Use lower-case letters, digits and dashes.");
            }
            return ref;
        } else if (defaultNamespace.isEmpty()) {
            throw new TerminalException(kind.describe(ref) + " has no namespace. Give it one.");
        }
        return new Ref(defaultNamespace, ref.name());
    }
}
