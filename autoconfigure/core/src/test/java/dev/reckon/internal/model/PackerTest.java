package dev.reckon.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackerTest {
    @Test
    void whatIsPackedReadsTheSameOnAnyThread() {
        KindId kind = new KindId("test", "v1", "Packed");
        IntStream.range(0, 2000).parallel().forEach(seed -> {
            Random random = new Random(seed);
            byte[] json = new byte[1 + random.nextInt(seed % 50 == 0 ? 40_000 : 2000)];
            for (int i = 0; i < json.length; i++) {
                json[i] = (byte) (i == 0 ? '{' : random.nextInt(1 + seed % 256));
            }

            byte[] packed = Packer.pack(kind, Packer.pack(kind, json));

            assertThat(packed.length).isLessThanOrEqualTo(json.length);
            assertThat(Packer.unpack(kind, packed.clone())).isEqualTo(json);
        });
    }
}
