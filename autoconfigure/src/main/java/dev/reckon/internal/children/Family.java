package dev.reckon.internal.children;

import dev.reckon.internal.json.Redactor;
import dev.reckon.internal.ledger.ChildRecord;
import dev.reckon.internal.read.Reads;
import dev.reckon.internal.read.Sources;
import dev.reckon.internal.spec.OperatorSpec;
import dev.reckon.internal.write.Access;
import dev.reckon.internal.write.Memory;
import dev.reckon.internal.write.PrimaryWriter;
import dev.reckon.internal.write.Writer;
import java.util.List;

/**
 * What one pass works with to keep its primary's children.
 *
 * @param resync whether to ask the server about every child, whatever is known
 * @param previous the children as the last pass left them
 */
public record Family(
        OperatorSpec spec,
        Access access,
        Sources sources,
        Reads reads,
        Writer writer,
        PrimaryWriter primary,
        Memory memory,
        Redactor redactor,
        boolean resync,
        List<ChildRecord> previous) {}
