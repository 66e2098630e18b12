package dev.reckon.dashboard;

import dev.reckon.ReconcilerRegistry;
import dev.reckon.internal.history.HistoryAutoConfiguration;
import dev.reckon.internal.history.LedgerView;
import java.time.Clock;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.ServerResponse;

/** Serves the dashboard at {@code /reckon} in a Spring MVC application that runs Reckon's engine. */
@AutoConfiguration(after = HistoryAutoConfiguration.class)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(RouterFunction.class)
@ConditionalOnBean({LedgerView.class, ReconcilerRegistry.class})
@ConditionalOnProperty(name = "reckon.dashboard.enabled", matchIfMissing = true)
@EnableConfigurationProperties(DashboardProperties.class)
@ImportRuntimeHints(DashboardHints.class)
public final class ReckonDashboardAutoConfiguration {
    ReckonDashboardAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(name = "reckonDashboardRoutes")
    RouterFunction<ServerResponse> reckonDashboardRoutes(
            LedgerView ledger, ReconcilerRegistry registry, DashboardProperties properties) {
        return new Routes(ledger, registry, properties, Clock.systemUTC()).build();
    }
}
