package dev.reckon.internal.history;

import dev.reckon.internal.runtime.Engine;
import dev.reckon.internal.support.Clocks;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;

/** Keeps the history in an application that runs Reckon's engine, unless the dashboard is turned off. */
@AutoConfiguration(afterName = "dev.reckon.autoconfigure.ReckonAutoConfiguration")
@ConditionalOnBean(Engine.class)
@ConditionalOnProperty(name = "reckon.dashboard.enabled", matchIfMissing = true)
@EnableConfigurationProperties(HistoryProperties.class)
public final class HistoryAutoConfiguration {
    HistoryAutoConfiguration() {}

    @Bean
    History reckonHistory(Clocks clocks, HistoryProperties properties) {
        return new History(clocks, properties);
    }

    @Bean
    WebhookHistory reckonWebhookHistory(Clocks clocks) {
        return new WebhookHistory(clocks);
    }

    @Bean
    @ConditionalOnMissingBean
    LedgerView reckonLedger(Engine engine, History history, WebhookHistory webhooks) {
        return new Ledger(engine, history, webhooks);
    }
}
