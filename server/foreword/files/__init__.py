"""Which files hold a writer's prose. The learner and the builder both ask here."""
