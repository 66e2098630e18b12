package dev.reckon.it;

import dev.reckon.testkit.ControlPlane;

/** The same on the oldest version that is tested, where an identical apply can raise the version. */
class OldKubernetesIT extends NoTightLoopIT {
    @Override
    ControlPlane plane() {
        return ControlPlane.shared("1.29.4");
    }
}
