package store

import "agentd/rpc"

// See notes that a person has looked at all the turns that have ended. It reports whether that is news.
func (s *State) See() bool {
	ended := s.Latest.Number
	if s.Turn == rpc.TurnRunning {
		ended--
	}
	news := s.Unseen || ended > s.SeenTurn
	s.Unseen, s.SeenTurn = false, max(s.SeenTurn, ended)
	return news
}
