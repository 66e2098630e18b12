package dev.reckon.internal.codec;

import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import org.springframework.util.FileCopyUtils;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns the bytes of a file that someone has saved into text. */
public final class TextFiles {
    private TextFiles() {}

    /**
     * Reads a stream and closes it. A byte-order mark is dropped, and one that says UTF-16 is followed.
     *
     * @throws CharConversionException if the bytes are in another encoding.
     */
    public static String read(InputStream bytes) throws IOException {
        try {
            return FileCopyUtils.copyToString(new UnicodeReader(bytes));
        } catch (CharacterCodingException saysOnlyALength) {
            throw new CharConversionException("its encoding is neither UTF-8 nor UTF-16 with a byte-order mark");
        }
    }
}
