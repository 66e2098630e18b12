package dev.reckon.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** Compresses the JSON of cached objects against a dictionary of what those of their kind repeat. */
final class Packer {
    // A larger object gains little from a dictionary, and every read of it would pay.
    private static final int LARGEST = 32_000;
    private static final int SAMPLE = 4096;
    private static final int HEADER = 3;
    // The first object of a kind is the rest of its dictionary, and may not have been through a pass yet.
    private static final String COMMON = """
"generateName":"","finalizers":["reckon.dev/"],"ownerReferences":[{"apiVersion":"","kind":"","name":"","uid":"",\
"controller":true,"blockOwnerDeletion":true}],"labels":{"reckon.dev/owner-uid":"","reckon.dev/reconciler":""},\
"annotations":{"reckon.dev/digest":"","reckon.dev/owner":"","reckon.dev/owner-api-version":"",\
"reckon.dev/self":""},"status":{"conditions":[{"lastTransitionTime":"","message":"",\
"observedGeneration":1,"reason":"Reconciled","status":"True","type":"Ready"}],"observedGeneration":1}}""";

    private static final Map<KindId, byte[]> DICTIONARIES = new ConcurrentHashMap<>();
    private static final Deflater DEFLATER = new Deflater(Deflater.BEST_SPEED, true);
    private static final ThreadLocal<Inflater> INFLATERS = ThreadLocal.withInitial(() -> new Inflater(true));
    // A pass reads its few objects many times.
    private static final AtomicReferenceArray<WeakReference<byte[][]>> RECENT = new AtomicReferenceArray<>(256);

    private Packer() {}

    /** Returns the bytes themselves if they are packed already, or are not worth it. */
    static byte[] pack(KindId kind, byte[] json) {
        if (json[0] != '{' || json.length > LARGEST) {
            return json;
        }
        byte[] dictionary = DICTIONARIES.computeIfAbsent(
                kind, unused -> (COMMON + new String(json, 0, Math.min(json.length, SAMPLE), UTF_8)).getBytes(UTF_8));
        byte[] room = new byte[json.length];
        int size;
        synchronized (DEFLATER) {
            DEFLATER.reset();
            DEFLATER.setDictionary(dictionary);
            DEFLATER.setInput(json);
            DEFLATER.finish();
            size = HEADER + DEFLATER.deflate(room, HEADER, room.length - HEADER);
            if (!DEFLATER.finished()) {
                return json;
            }
        }
        room[1] = (byte) (json.length >> 8);
        room[2] = (byte) json.length;
        return remember(Arrays.copyOf(room, size), json)[0];
    }

    @SuppressWarnings("ReferenceEquality") // It asks about this very array.
    static byte[] unpack(KindId kind, byte[] stored) {
        if (stored[0] == '{') {
            return stored;
        }
        WeakReference<byte[][]> recent = RECENT.get(slot(stored));
        byte[][] pair = recent == null ? null : recent.get();
        if (pair != null && pair[0] == stored) {
            return pair[1];
        }
        byte[] json = new byte[((stored[1] & 0xff) << 8) | (stored[2] & 0xff)];
        Inflater inflater = INFLATERS.get();
        inflater.reset();
        inflater.setDictionary(requireNonNull(DICTIONARIES.get(kind)));
        inflater.setInput(stored, HEADER, stored.length - HEADER);
        try {
            inflater.inflate(json);
        } catch (DataFormatException e) {
            throw new IllegalStateException("A cached object is corrupt.", e);
        }
        return remember(stored, json)[1];
    }

    private static byte[][] remember(byte[] packed, byte[] json) {
        byte[][] pair = {packed, json};
        RECENT.set(slot(packed), new WeakReference<>(pair));
        return pair;
    }

    private static int slot(byte[] packed) {
        return System.identityHashCode(packed) & (RECENT.length() - 1);
    }
}
