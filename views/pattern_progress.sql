CREATE OR REPLACE VIEW patternmart.pattern_progress AS
SELECT info.name AS pattern, state.audience_level, state.audience_id, state.progress, info.target,
       -- Not by the target: during a backfill, some rows still follow the old definition.
       coalesce(info.inactivestate, (state.met_at IS NOT NULL)::integer)::smallint AS state,
       state.met_at, state.score
FROM patternmart.uaci_etlpatternstate AS state
JOIN patternmart.uaci_etlpatterneventinfo AS info ON info.patterneventid = state.patternid;

COMMENT ON VIEW patternmart.pattern_progress IS
    'How far each audience has come in each pattern. A look-up by audience_id is an index probe.';
COMMENT ON COLUMN patternmart.pattern_progress.pattern IS 'The pattern''s name.';
COMMENT ON COLUMN patternmart.pattern_progress.audience_level IS 'The audience''s level.';
COMMENT ON COLUMN patternmart.pattern_progress.audience_id IS 'The audience''s id.';
COMMENT ON COLUMN patternmart.pattern_progress.progress IS 'At least 1: no progress, no row.';
COMMENT ON COLUMN patternmart.pattern_progress.target IS 'The progress that meets the pattern.';
COMMENT ON COLUMN patternmart.pattern_progress.state IS
    '1 met, 0 not met, -1 outside the pattern''s start and end, -2 disabled.';
COMMENT ON COLUMN patternmart.pattern_progress.met_at IS
    'The earliest time at which the events now counted reach the target; null if they do not.';
COMMENT ON COLUMN patternmart.pattern_progress.score IS
    'Weight times occurrences, summed with no cap. For a sequence, its progress.';
