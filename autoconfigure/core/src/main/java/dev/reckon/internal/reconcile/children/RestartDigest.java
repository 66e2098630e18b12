package dev.reckon.internal.reconcile.children;

import com.google.gson.JsonObject;
import dev.reckon.TerminalException;
import dev.reckon.internal.codec.Codec;
import dev.reckon.internal.codec.Trees;
import dev.reckon.internal.model.KindId;
import dev.reckon.internal.model.Marks;
import dev.reckon.internal.model.SecretData;
import io.kubernetes.client.common.KubernetesObject;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** The annotation whose change restarts a workload's Pods. */
public final class RestartDigest {
    private RestartDigest() {}

    /**
     * Adds an input to a digest. Whoever may read the workload can see the result, so a Secret's data is signed with
     * its UID: without access to the Secret, no guess at a password can be checked.
     */
    public static String with(String digest, KubernetesObject input) {
        KindId kind = KindId.of(input);
        JsonObject tree = SecretData.fold(kind, Codec.encode(input));
        String key = kind.equals(KindId.SECRET) ? Trees.text(tree, "metadata", "uid") : kind.name();
        if (!kind.equals(KindId.SECRET) && !kind.is("", "ConfigMap")) {
            throw new TerminalException(
                    "restartingOn was given a " + kind.name() + ". Give it Secrets and ConfigMaps.");
        } else if (key.isEmpty()) {
            throw new TerminalException(
                    "restartingOn was given a Secret that is not stored. Give it what get, require or apply returned.");
        }
        Trees.object(tree, "data").remove(Marks.NEXT_PASSWORD);
        StringBuilder data = new StringBuilder(digest);
        for (String member : List.of("data", "binaryData")) {
            new TreeMap<>(Trees.object(tree, member).asMap())
                    .forEach((name, value) ->
                            data.append('\n').append(name).append('=').append(value));
        }
        return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key)
                .hmacHex(data.toString())
                .substring(0, 16);
    }
}
