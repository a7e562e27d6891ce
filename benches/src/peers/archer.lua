-- Like the hand-written archer, it counts ticks down to its next deed. The agents, their actions
-- and the loop over them all live in Lua.
local count = ...

local LOOK, THINK, DRAW, LOOSE, RECOVER, FETCH, REFILL = 0, 1, 2, 3, 4, 5, 6

local archers, hit, hits = {}, {}, 0
for i = 1, count do
    archers[i] = {
        next = LOOK, ticks = 10, arrows = 4, patience = 0,
        target = 0.0, in_sight = false, walked = 0, deeds = 0,
    }
end

local function act(archer, deed, next, ticks)
    archer.deeds = (archer.deeds * 31 + deed) % 4294967296
    archer.next, archer.ticks = next, ticks
end

local function think(archer)
    local patience, target = archer.patience, archer.target
    if patience > 0 then
        patience = patience - 1
        archer.patience = patience
    end
    if target > 50 then
        archer.next, archer.ticks = LOOK, 10
    elseif archer.arrows == 0 then
        archer.next, archer.ticks = FETCH, 8
    elseif patience == 0 and target <= 25 and archer.in_sight then
        archer.next, archer.ticks = DRAW, 4
    else
        archer.walked = archer.walked + 1
        archer.next, archer.ticks = THINK, 3
    end
end

local game = {}

function game.step()
    for i = 1, hits do act(hit[i], 4, THINK, 5) end
    hits = 0
    local all = archers
    for i = 1, count do
        local archer = all[i]
        local ticks = archer.ticks - 1
        archer.ticks = ticks
        if ticks == 0 then
            local next = archer.next
            if next == THINK then think(archer)
            elseif next == LOOK then
                if archer.target <= 40 and archer.in_sight then think(archer)
                else archer.ticks = 10 end
            elseif next == DRAW then act(archer, 1, LOOSE, 6)
            elseif next == LOOSE then
                archer.arrows = archer.arrows - 1
                act(archer, 2, RECOVER, 6)
            elseif next == RECOVER then
                archer.patience = 6
                think(archer)
            elseif next == FETCH then act(archer, 3, REFILL, 6)
            else archer.arrows, archer.next, archer.ticks = 4, THINK, 6 end
        end
    end
end

function game.sense(i, target, in_sight, is_hit)
    archers[i].target, archers[i].in_sight = target, in_sight
    if is_hit then
        hits = hits + 1
        hit[hits] = archers[i]
    end
end

function game.report(i)
    return archers[i].walked, archers[i].deeds
end

return game
