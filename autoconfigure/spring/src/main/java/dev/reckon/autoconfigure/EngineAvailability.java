package dev.reckon.autoconfigure;

import dev.reckon.internal.runtime.Engine;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;

/** Holds back readiness and liveness while the engine has a problem. The application's own states count as well. */
final class EngineAvailability extends ApplicationAvailabilityBean {
    // Looked up late, because Spring creates event listeners before most other beans.
    private final ObjectProvider<Engine> engine;

    EngineAvailability(ObjectProvider<Engine> engine) {
        this.engine = engine;
    }

    @Override
    public <S extends AvailabilityState> @Nullable S getState(Class<S> type) {
        S state = super.getState(type);
        if (state == ReadinessState.ACCEPTING_TRAFFIC
                && !engine.getObject().health().isReady()) {
            return type.cast(ReadinessState.REFUSING_TRAFFIC);
        } else if (state == LivenessState.CORRECT
                && !engine.getObject().health().defects().isEmpty()) {
            return type.cast(LivenessState.BROKEN);
        }
        return state;
    }
}
