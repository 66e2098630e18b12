package dev.reckon.it;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** Records what is logged while it is open, by all tests that run meanwhile. */
final class Logs extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private static final Logger ROOT = (Logger) LoggerFactory.getLogger("ROOT");
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<String> infos = new CopyOnWriteArrayList<>();

    Logs() {
        start();
        ROOT.addAppender(this);
    }

    /** Returns the warnings and errors that mention a text, each with its level, MDC and stack trace. */
    List<String> warnings(String mentioning) {
        return warnings.stream().filter(line -> line.contains(mentioning)).toList();
    }

    List<String> infos(String mentioning) {
        return infos.stream().filter(line -> line.contains(mentioning)).toList();
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getLevel().equals(Level.INFO)) {
            infos.add(event.getFormattedMessage());
        } else if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
            warnings.add(event.getLevel() + " " + event.getMDCPropertyMap() + " " + event.getFormattedMessage() + " "
                    + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    }

    @Override
    public void close() {
        ROOT.detachAppender(this);
    }
}
