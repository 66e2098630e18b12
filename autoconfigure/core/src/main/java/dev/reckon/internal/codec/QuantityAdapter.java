package dev.reckon.internal.codec;

import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.JsonWriter;
import io.kubernetes.client.custom.Quantity;
import java.io.IOException;
import java.math.BigDecimal;

/** Quantities. The client's own parser takes the suffix {@code Ei} for an exponent. */
final class QuantityAdapter extends TypeAdapter<Quantity> {
    private static final BigDecimal EXBI = BigDecimal.valueOf(1L << 60);

    @Override
    public void write(JsonWriter out, Quantity value) throws IOException {
        out.value(value.toSuffixedString());
    }

    @Override
    public Quantity read(JsonReader in) throws IOException {
        String expected = "a quantity such as 500m or 1Gi";
        StrictAdapters.expect(in, in.peek() == JsonToken.NUMBER ? JsonToken.NUMBER : JsonToken.STRING, expected);
        String text = in.nextString();
        try {
            return text.endsWith("Ei")
                    ? new Quantity(
                            new BigDecimal(text.substring(0, text.length() - 2)).multiply(EXBI),
                            Quantity.Format.BINARY_SI)
                    : new Quantity(text);
        } catch (RuntimeException e) {
            throw new StrictAdapters.Mismatch(expected);
        }
    }
}
