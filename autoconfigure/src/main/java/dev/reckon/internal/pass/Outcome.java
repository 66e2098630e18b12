package dev.reckon.internal.pass;

import dev.reckon.internal.json.Raw;
import dev.reckon.internal.read.Read;
import dev.reckon.internal.write.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a pass leaves for the queue and the triggers.
 *
 * @param accounted the newest state of the primary that needs no further pass
 * @param watchStatus whether a change of the primary's status alone calls for another pass
 */
public record Outcome(
        Verdict verdict,
        @Nullable Duration requeueAfter,
        Raw accounted,
        boolean watchStatus,
        List<Receipt> receipts,
        Set<Read> reads) {}
