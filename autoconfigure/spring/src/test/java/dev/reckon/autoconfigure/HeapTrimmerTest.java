package dev.reckon.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class HeapTrimmerTest {
    private long megabytes;

    /** Returns the sizes at which it collects, while the heap goes through the given ones. */
    private List<Long> collections(LongUnaryOperator sizeAfter, long... sizes) {
        List<Long> collected = new ArrayList<>();
        HeapTrimmer trimmer = new HeapTrimmer(true, () -> megabytes << 20, () -> {
            collected.add(megabytes);
            megabytes = sizeAfter.applyAsLong(megabytes);
        });
        for (long size : sizes) {
            megabytes = size;
            trimmer.check();
        }
        return collected;
    }

    @Test
    void garbageIsCollectedEachTimeItMakesAQuarter() {
        assertThat(collections(size -> 100, 100, 124, 125, 110, 124, 130)).containsExactly(125L, 130L);
    }

    @Test
    void smallHeapMayGrowBySixteenMegabytes() {
        assertThat(collections(size -> 24, 24, 39, 40)).containsExactly(40L);
    }

    @Test
    void collectionThatFreesNothingIsNotRepeated() {
        assertThat(collections(size -> size, 100, 200, 200, 249, 250, 250)).containsExactly(200L, 250L);
    }

    @Test
    void growthCountsFromASizeToWhichTheJvmHasShrunkIt() {
        assertThat(collections(size -> 100, 400, 100, 125)).containsExactly(125L);
    }
}
