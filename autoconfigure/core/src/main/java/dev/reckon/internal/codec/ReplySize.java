package dev.reckon.internal.codec;

import java.io.IOException;
import java.io.InputStream;

/** The limits on what is read from a server, which could otherwise fill the heap. They count decompressed bytes. */
public final class ReplySize {
    /** For a reply, an item of a list, or an event. Far above any object, to leave room for a group's schemas. */
    public static final int LARGEST = 32 << 20;
    /** For one reply with a list, which is read item by item. */
    static final int LARGEST_LIST = 1 << 30;

    private ReplySize() {}

    /** Reads a stream to its end, and throws as soon as it is past the limit. */
    public static byte[] read(InputStream reply) throws IOException {
        byte[] bytes = reply.readNBytes(LARGEST + 1);
        check(bytes.length, LARGEST);
        return bytes;
    }

    public static void check(long size, int limit) throws IOException {
        if (size > limit) {
            throw new IOException("the reply is refused, because it is larger than " + (limit >> 20)
                    + " MB. Check the server's address, and any proxy before it");
        }
    }
}
