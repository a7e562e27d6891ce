-- Lua's best case: the agents, their actions and the loop over them all live in Lua, so a frame
-- crosses from Rust once.
local count = ...

local IDLE, PATROL, CHASE, ATTACK, FLEE, DEAD = 0, 1, 2, 3, 4, 5
local SPEEDS = { [IDLE] = 0, [PATROL] = 1, [CHASE] = 2, [ATTACK] = 0, [FLEE] = -3, [DEAD] = 0 }

local function enter(guard, state)
    guard.state = state
    guard.frames = 0
    guard.speed = SPEEDS[state]
    guard.poses = (guard.poses * 31 + state + 1) % 4294967296
end

local guards = {}
for i = 1, count do
    guards[i] = { state = IDLE, frames = 0, hp = 0, dist = 0.0, speed = 0, poses = 0, shots = 0 }
    enter(guards[i], IDLE)
end

local game = {}

-- The params are literals, and the states are tested commonest first.
function game.step()
    local all = guards
    for i = 1, count do
        local guard = all[i]
        local state, hp = guard.state, guard.hp
        local frames = guard.frames + 1
        guard.frames = frames
        if hp <= 0 then
            if state ~= DEAD then enter(guard, DEAD) end
        elseif state == PATROL then
            if guard.dist < 20 then enter(guard, CHASE)
            elseif frames >= 90 then enter(guard, IDLE) end
        elseif state == FLEE then
            if hp >= 50 then enter(guard, PATROL)
            elseif frames >= 60 and guard.dist > 30 then enter(guard, IDLE) end
        elseif state == CHASE then
            local dist = guard.dist
            if hp < 25 then enter(guard, FLEE)
            elseif dist < 6 then
                enter(guard, ATTACK)
                guard.shots = guard.shots + 1
            elseif dist > 30 then enter(guard, PATROL) end
        elseif state == IDLE then
            if guard.dist < 20 then enter(guard, CHASE)
            elseif frames >= 30 then enter(guard, PATROL) end
        elseif state == ATTACK then
            if hp < 25 then enter(guard, FLEE)
            elseif frames >= 12 then enter(guard, CHASE) end
        elseif frames >= 50 then
            enter(guard, IDLE)
        end
    end
end

function game.swap(i, j)
    guards[i], guards[j] = guards[j], guards[i]
end

function game.sense(i, hp, dist)
    guards[i].hp, guards[i].dist = hp, dist
end

function game.report(i)
    local guard = guards[i]
    return guard.speed, guard.poses, guard.shots
end

return game
